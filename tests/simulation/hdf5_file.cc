#include <landau/base/error.h>
#include <landau/simulation/mesh_file.h>

#include <gmock/gmock.h>

#include <fstream>

namespace Landau
{
namespace
{
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using Mode = Hdf5File::Mode;

class Hdf5 : public testing::Test
{
protected:
  void SetUp() override { testing::internal::CaptureStderr(); }

  void TearDown() override
  {
    std::filesystem::remove(path);
    EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
  }

  auto names_the_file_and(const std::string &cause) const
  {
    return testing::ThrowsMessage<Error>(AllOf(HasSubstr(path), HasSubstr(cause)));
  }

  const std::string path =
      std::string(testing::UnitTest::GetInstance()->current_test_info()->name()) + ".h5";

  const MeshTables one_cell = {.dim = 1,
                               .degree = 1,
                               .n_dofs = 2,
                               .cell_origins = {-1},
                               .cell_sizes = {2},
                               .cell_dofs = {0, 1}};
};

TEST_F(Hdf5, ReadsWhatWasWritten)
{
  Hdf5File output(path, Mode::create);
  const Hdf5Group inner = output.create_group("outer").create_group("inner");
  inner.write_scalar("count", std::int64_t{1} << 40);
  inner.write_scalar("third", 1. / 3);
  inner.write_string("name", "α");
  inner.write_string("blank", "");
  inner.write_array<int>("matrix", {1, 2, 3, 4, 5, 6}, {2, 3});
  inner.write_array<double>("empty", {});
  output.close();

  const Hdf5File input(path, Mode::read);
  const Hdf5Group group = input.open_group("outer/inner");
  EXPECT_EQ(group.read_scalar<std::int64_t>("count"), std::int64_t{1} << 40);
  EXPECT_EQ(group.read_scalar<double>("third"), 1. / 3);
  EXPECT_EQ(group.read_string("name"), "α");
  EXPECT_EQ(group.read_string("blank"), "");
  EXPECT_THAT(group.shape("matrix"), ElementsAre(2, 3));
  EXPECT_THAT(group.read_array<int>("matrix"), ElementsAre(1, 2, 3, 4, 5, 6));
  EXPECT_TRUE(group.read_array<double>("empty").empty());
  EXPECT_TRUE(group.contains("name"));
  EXPECT_FALSE(input.contains("name"));
}

TEST_F(Hdf5, FillsAMatrixInPieces)
{
  Hdf5File(path, Mode::create).create_matrix<double>("f", 3, 2);
  const Hdf5File file(path, Mode::update);
  file.write_rows<double>("f", 1, std::vector{3., 4., 5., 6.});
  file.write_rows<double>("f", 0, std::vector{1., 2.});
  file.write_rows<double>("f", 3, {});

  std::vector<double> rows(4);
  file.read_rows<double>("f", 0, rows);
  EXPECT_THAT(rows, ElementsAre(1, 2, 3, 4));
  EXPECT_THAT([&] { file.read_rows<double>("f", 2, rows); }, names_the_file_and("has 3 rows"));
  rows.pop_back();
  EXPECT_THAT([&] { file.write_rows<double>("f", 0, rows); }, names_the_file_and("rows of 2"));
}

TEST_F(Hdf5, NamesAMissingOrMistakenObject)
{
  const Hdf5File file(path, Mode::create);
  file.write_array<double>("x", {1, 2});
  EXPECT_THAT([&] { file.read_scalar<int>("y"); }, names_the_file_and("read /y"));
  EXPECT_THAT([&] { file.open_group("x"); }, names_the_file_and("open /x"));
  EXPECT_THAT([&] { file.write_scalar("x", 1); }, names_the_file_and("write /x"));
  EXPECT_THAT([&] { file.read_scalar<double>("x"); }, names_the_file_and("not a single number"));
  EXPECT_THAT([&] { file.read_array<int>("x"); }, names_the_file_and("another type"));
  EXPECT_THAT([&] { file.read_string("x"); }, names_the_file_and("another type"));
  EXPECT_THAT([&] { file.write_array<int>("z", {1}, {2}); }, names_the_file_and("its shape"));
}

TEST_F(Hdf5, NamesAMissingForeignOrTruncatedFile)
{
  const auto read = [&] { read_mesh_file(path); };
  EXPECT_THAT(read, names_the_file_and(": No such file or directory."));
  std::ofstream(path) << "text\n";
  EXPECT_THAT(read, names_the_file_and("signature"));
  write_mesh_file(path, one_cell);
  std::filesystem::resize_file(path, std::filesystem::file_size(path) / 2);
  EXPECT_THAT(read, names_the_file_and("truncated"));
}

TEST_F(Hdf5, ValidatesAMeshOnReading)
{
  write_mesh_file(path, one_cell);
  EXPECT_EQ(read_mesh_file(path), one_cell);

  Hdf5File(path, Mode::update).write_rows<int>("mesh/cell_dofs", 0, std::vector{0, 2});
  EXPECT_THAT([&] { read_mesh_file(path); }, names_the_file_and("does not exist"));
}
} // namespace
} // namespace Landau
