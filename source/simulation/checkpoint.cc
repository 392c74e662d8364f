#include <landau/simulation/checkpoint.h>
#include <landau/simulation/mesh_file.h>
#include <landau/simulation/settings_file.h>

namespace Landau::Checkpoint
{
namespace
{
namespace fs = std::filesystem;

/// Rows that pass through host memory at once.
constexpr int checkpoint_slab_size = 2048;

fs::path temporary_name(const fs::path &path)
{
  return path.string() + ".partial";
}

void require_known_format(const Hdf5File &file, const fs::path &path)
{
  require(file.contains("landau_format"), path.string(),
          " is neither a prepared case nor a checkpoint of Landau.");
  const int version = file.read_scalar<int>("landau_format");
  require(version == format_version, path.string(), " has format ", version,
          ", but this version of Landau reads format ", format_version, ".");
}

void store_case(const Hdf5File &file, const Case &setup)
{
  file.write_scalar("landau_format", format_version);
  write_settings(file, setup.settings);
  const Hdf5Group grids = file.create_group("grids");
  std::vector<int> grid_of_species;
  for (const Species &species : setup.plasma.species)
    grid_of_species.push_back(species.grid);
  grids.write_array("grid_of_species", grid_of_species);
  std::vector<double> units;
  for (const VelocityGrid &grid : setup.plasma.grids) {
    write_mesh(grids, "mesh_" + std::to_string(units.size()), grid.mesh);
    units.push_back(grid.unit);
  }
  grids.write_array("units", units);
}

/// Calls visit(name, data, n_columns) for each array that has a row for each vertex.
template <class Visitor>
void for_each_array(const Batch &batch, const Visitor &visit)
{
  visit("f", batch.f.data(), batch.f.extent(1));
  visit("scale", batch.scale.data(), std::size_t{1});
  visit("level", batch.level.data(), batch.level.extent(1));
  visit("ledger", batch.ledger.data(), batch.ledger.extent(1));
}

void create_state(const Hdf5File &file, const Batch &batch, const Clock &clock,
                  const std::size_t n_vertices)
{
  const Hdf5Group state = file.create_group("state");
  state.write_scalar("step", clock.step);
  state.write_scalar("time", clock.time);
  state.write_scalar("change_rate", clock.change_rate);
  for_each_array(batch, [&]<class T>(const char *name, T *, const std::size_t n_columns) {
    state.create_matrix<T>(name, n_vertices, n_columns);
  });
  state.create_matrix<int>("rejected", n_vertices, 1);
}

void store_rows(const Hdf5Group &state, const Batch &batch, const std::vector<int> &rejected)
{
  for_each_array(batch, [&]<class T>(const char *name, T *data, const std::size_t n_columns) {
    std::vector<T> rows;
    VertexRange{0, batch.n_vertices()}.for_each_slab(
        checkpoint_slab_size, [&](const VertexRange &slab) {
          rows.resize(slab.size() * n_columns);
          copy_to_host(rows.data(), data + slab.begin * n_columns, rows.size());
          state.write_rows<T>(name, batch.first_vertex + slab.begin, rows);
        });
  });
  std::vector<int> flags(batch.n_vertices());
  for (const int vertex : rejected)
    flags[vertex] = 1;
  if (!flags.empty())
    state.write_rows<int>("rejected", batch.first_vertex, flags);
}
} // namespace

void write_case(const fs::path &path, const Case &setup)
{
  for (const SpeciesSettings &species : setup.settings.species)
    require(species.formula.empty(), "A prepared case cannot hold the formula of species ",
            species.name, ". Run a first step, and continue its checkpoint instead.");
  if (fs::exists(path)) {
    try {
      require(!has_state(path), "It holds the results of a run.");
    } catch (const Error &error) {
      fail("Only a prepared case may be replaced; remove ", path.string(),
           " or choose another name. ", error.what());
    }
  }
  Hdf5File file(temporary_name(path), Hdf5File::Mode::create);
  store_case(file, setup);
  file.close();
  fs::rename(temporary_name(path), path);
}

void write(const fs::path &path, const Case &setup, const Batch &batch, const Clock &clock,
           const Communicator &communicator, const std::vector<int> &rejected)
{
  communicator.in_turn([&] {
    Hdf5File file(temporary_name(path),
                  communicator.is_root() ? Hdf5File::Mode::create : Hdf5File::Mode::update);
    if (communicator.is_root()) {
      store_case(file, setup);
      create_state(file, batch, clock, setup.settings.n_vertices);
    }
    store_rows(file.open_group("state"), batch, rejected);
    file.close();
  });
  communicator.on_root([&] { fs::rename(temporary_name(path), path); });
}

Case read_case(const fs::path &path)
{
  const Hdf5File file(path, Hdf5File::Mode::read);
  require_known_format(file, path);
  Case setup{read_settings(file), {}};
  setup.plasma = setup.settings.empty_plasma();

  const Hdf5Group grids = file.open_group("grids");
  for (const double unit : grids.read_array<double>("units"))
    setup.plasma.grids.push_back(
        {read_mesh(grids, "mesh_" + std::to_string(setup.plasma.n_grids())), unit});
  const std::vector<int> grid_of_species = grids.read_array<int>("grid_of_species");
  require(grid_of_species.size() == setup.settings.species.size(),
          grids.describe("grid_of_species"), " does not have one entry for each species.");
  for (const SpeciesSettings &s : setup.settings.species)
    setup.plasma.species.push_back(
        {s.name, s.mass, s.charge, grid_of_species[setup.plasma.n_species()]});
  setup.plasma.validate();
  return setup;
}

bool has_state(const fs::path &path)
{
  const Hdf5File file(path, Hdf5File::Mode::read);
  require_known_format(file, path);
  return file.contains("state");
}

Clock read_state(const fs::path &path, const Batch &batch)
{
  const Hdf5File file(path, Hdf5File::Mode::read);
  const Hdf5Group state = file.open_group("state");
  const std::vector<int> rejected = state.read_array<int>("rejected");
  const auto first_rejected = std::find(rejected.begin(), rejected.end(), 1);
  require(first_rejected == rejected.end(), path.string(),
          " cannot be continued, since the last step of vertex ", first_rejected - rejected.begin(),
          " was not accepted. Start from an earlier checkpoint.");

  for_each_array(batch, [&]<class T>(const char *name, T *data, const std::size_t n_columns) {
    require(state.shape(name) == Hdf5Group::Shape{rejected.size(), n_columns}, state.describe(name),
            " does not have the shape of the case.");
    std::vector<T> rows;
    VertexRange{0, batch.n_vertices()}.for_each_slab(
        checkpoint_slab_size, [&](const VertexRange &slab) {
          rows.resize(slab.size() * n_columns);
          state.read_rows<T>(name, batch.first_vertex + slab.begin, rows);
          copy_to_device(data + slab.begin * n_columns, rows.data(), rows.size());
        });
  });
  return {state.read_scalar<int>("step"), state.read_scalar<double>("time"),
          state.read_scalar<double>("change_rate")};
}
} // namespace Landau::Checkpoint
