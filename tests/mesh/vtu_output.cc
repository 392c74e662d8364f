// Before deal.II, whose Assert macro would replace a function of GoogleMock.
#include <gmock/gmock.h>

#include <landau/base/error.h>
#include <landau/mesh/velocity_grids.h>
#include <landau/mesh/vtu_output.h>

#include <deal.II/base/utilities.h>

#include <boost/property_tree/xml_parser.hpp>
#include <zlib.h>

namespace Landau
{
namespace
{
using Xml = boost::property_tree::ptree;
using testing::HasSubstr;
using testing::ThrowsMessage;

Xml read_xml(const std::string &path)
{
  Xml document;
  boost::property_tree::read_xml(path, document, boost::property_tree::xml_parser::trim_whitespace);
  return document.get_child("VTKFile");
}

/// A DataArray holds a header of 24 characters and then one zlib stream, both in base 64.
std::vector<float> decode(const Xml &array, const int n_values)
{
  const std::vector<unsigned char> stream =
      dealii::Utilities::decode_base64(array.data().substr(24));
  std::vector<float> values(n_values);
  uLongf n_bytes = n_values * sizeof(float);
  EXPECT_EQ(
      uncompress(reinterpret_cast<Bytef *>(values.data()), &n_bytes, stream.data(), stream.size()),
      Z_OK);
  return values;
}

TEST(Vtu, ShowsThePolynomialOnPhysicalVelocities)
{
  const auto cubic = [](const double r, const double z) { return r * r * z - z * z * z + r; };
  const MeshTables mesh = make_graded_mesh(3, 2);
  const std::vector<double> x = mesh.node_coordinates();
  std::vector<double> f(mesh.n_dofs);
  for (int i = 0; i < mesh.n_dofs; ++i)
    f[i] = cubic(x[2 * i], x[2 * i + 1]);
  const std::string name = "α <\"fast\"> & 'slow'";
  const double scale = 3e6;
  write_vtu("cubic.vtu", mesh, scale, {name}, {f}, 1.23456789e-7);

  const Xml grid = read_xml("cubic.vtu").get_child("UnstructuredGrid");
  EXPECT_EQ(grid.get<double>("FieldData.DataArray"), 1.23456789e-7);
  EXPECT_EQ(grid.get<std::string>("Piece.PointData.DataArray.<xmlattr>.Name"), name);
  const int n_points = grid.get<int>("Piece.<xmlattr>.NumberOfPoints");
  ASSERT_EQ(n_points, mesh.n_cells() * 7 * 7);
  const std::vector<float> v = decode(grid.get_child("Piece.Points.DataArray"), 3 * n_points);
  const std::vector<float> values = decode(grid.get_child("Piece.PointData.DataArray"), n_points);
  for (int k = 0; k < n_points; ++k)
    ASSERT_NEAR(values[k], cubic(v[3 * k] / scale, v[3 * k + 1] / scale), 1e-6);
}

TEST(Vtu, IndexListsTimesAndFiles)
{
  write_pvd("index.pvd", {{2.5e-9, "D&T.vtu"}});
  const Xml record = read_xml("index.pvd").get_child("Collection.DataSet.<xmlattr>");
  EXPECT_EQ(record.get<double>("timestep"), 2.5e-9);
  EXPECT_EQ(record.get<std::string>("file"), "D&T.vtu");
}

TEST(Vtu, NamesWhatItCannotWrite)
{
  const MeshTables mesh = make_graded_mesh(2, 0);
  const std::vector<double> f(mesh.n_dofs), too_short(3);
  EXPECT_THAT([&] { write_vtu("missing/f.vtu", mesh, 1, {"f"}, {f}, 0); },
              ThrowsMessage<Error>(HasSubstr("missing/f.vtu: No such file")));
  EXPECT_THAT([&] { write_vtu("f.vtu", mesh, 1, {"f"}, {too_short}, 0); },
              ThrowsMessage<Error>(HasSubstr("f has 3 values")));
  EXPECT_THAT([&] { write_vtu("f.vtu", mesh, 1, {"f", "g"}, {f}, 0); },
              ThrowsMessage<Error>(HasSubstr("2 names for 1")));
}
} // namespace
} // namespace Landau
