#include <landau/base/pack_team.h>
#include <landau/physics/shared_inverses.h>

namespace Landau
{
namespace
{
/// A GPU is so much better at dense products that the default 3V meshes pay for their inverses.
constexpr int max_block_size = on_gpu ? 4000 : 2000;
/// 4 GiB on a GPU, and else 512 MiB. The cache starts afresh when it has grown past this.
constexpr std::size_t max_cached_entries = on_gpu ? 1 << 30 : 1 << 27;
constexpr int width = Gemm::chunk_width;

/// Calls copy(values, row, offsets, n_vertices) for each row of each species, where the buffer
/// holds that row of lane l at offsets[l] + row × width. Lanes from n_vertices on share the place
/// of the last.
template <class T, class Copy>
void for_each_row(const char *label, const Rows<T> vector, const Rows<const int> slots,
                  const Discretization::Data &data, const Columns &columns, const Copy &copy)
{
  const SpeciesLayout *layouts = data.species;
  for_each_pack<8, 6>(
      label, columns, data.n_species, KOKKOS_LAMBDA(const PackTeam &team) {
        const SpeciesLayout &layout = layouts[team.task];
        const Lanes<T> values = team.lanes(vector).from(layout.first_row);
        int offsets[lane_width];
        for (int lane = 0; lane < lane_width; ++lane)
          offsets[lane] = slots(team.task, team.vertex + lane);
        team.for_each(0, layout.n_rows, [&](const int i) {
          copy(values, i, offsets, columns.n_vertices - team.vertex);
        });
      });
}

struct Gather
{
  LANDAU_INLINE void operator()(const Lanes<const double> &src, const int i, const int *offsets,
                                const int n_vertices) const
  {
    LANDAU_UNROLL
    for (int lane = 0; lane < lane_width; ++lane)
      if (lane < n_vertices)
        buffer[offsets[lane] + i * width] = static_cast<float>(src.address(i)[lane]);
  }

  float *buffer;
};

struct Scatter
{
  LANDAU_INLINE void operator()(const Lanes<double> &dst, const int i, const int *offsets,
                                int) const
  {
    for (int lane = 0; lane < lane_width; ++lane)
      dst.address(i)[lane] = buffer[offsets[lane] + i * width];
  }

  const float *buffer;
};
} // namespace

SharedInverses::SharedInverses(const Discretization &discretization, Cache &cache)
    : discretization(discretization), meshes(discretization.meshes.size()), cache(cache)
{
}

bool SharedInverses::is_affordable(const Plasma &plasma)
{
  return plasma.is_coulomb() && std::ranges::all_of(plasma.grids, [](const VelocityGrid &grid) {
           return grid.mesh.n_dofs <= max_block_size;
         });
}

SharedInverses::Bin &SharedInverses::find_bin(const int mesh, const ModelKey key)
{
  const auto invert = [&] {
    const SpeciesLayout &layout = discretization.species[discretization.species_on_mesh[mesh][0]];
    auto inverse = std::make_unique<DeviceMatrix<float>>(
        gemm.invert("Landau::SharedInverses::inverse",
                    assemble_model_block(key, layout, discretization.meshes[mesh])));
    cache.n_entries += inverse->entries.size();
    return inverse;
  };
  Bin &bin = meshes[mesh].bins[key];
  if (!bin.inverse)
    bin.inverse = cache.inverses.get({mesh, key}, invert);
  return bin;
}

void SharedInverses::find_keys(const Tile &tile, const ConstVector acceleration)
{
  const Rows<ModelKey> rows = key_storage.rows(discretization.data.n_species, tile.columns);
  compute_model_keys(rows, discretization, tile, acceleration);
  keys = to_host(rows, discretization.data.n_species);
}

void SharedInverses::reinit(const Columns &columns)
{
  if (cache.n_entries > max_cached_entries) {
    cache.inverses.clear();
    cache.n_entries = 0;
  }

  struct Chunk
  {
    Bin *bin;
    int offset, n_columns = 0;
  };
  std::vector<Chunk> chunks;
  std::vector<int> host_slots(keys.size());
  int buffer_size = 0;
  for (int m = 0; m < std::ssize(meshes); ++m) {
    Mesh &mesh = meshes[m];
    mesh.first_chunk = static_cast<int>(chunks.size());
    mesh.first_vertices.clear();
    mesh.bins.clear();
    // Pack by pack, so that lanes stay neighbours and late chunks hold late vertices.
    Bin *bin = nullptr;
    ModelKey last_key = -1;
    for (int pack = 0; pack < columns.count; pack += pack_width)
      for (const int a : discretization.species_on_mesh[m])
        for (int vertex = pack; vertex < pack + pack_width; ++vertex) {
          const int index = a * columns.stride + vertex;
          if (vertex >= columns.n_vertices) {
            host_slots[index] = host_slots[index - 1];
            continue;
          }
          if (bin == nullptr || keys[index] != last_key)
            bin = &find_bin(m, last_key = keys[index]);
          if (bin->open_chunk < 0 || chunks[bin->open_chunk].n_columns == width) {
            bin->open_chunk = static_cast<int>(chunks.size());
            chunks.push_back({bin, buffer_size});
            mesh.first_vertices.push_back(pack);
            buffer_size += width * bin->inverse->n_rows;
          }
          Chunk &chunk = chunks[bin->open_chunk];
          host_slots[index] = chunk.offset + chunk.n_columns++;
        }
  }

  n_chunks = static_cast<int>(chunks.size());
  input = buffers.reserve(2 * static_cast<std::size_t>(buffer_size));
  output = input + buffer_size;
  std::vector<FloatPointer> host_pointers(3 * chunks.size());
  for (int c = 0; c < n_chunks; ++c) {
    host_pointers[c].address = input + chunks[c].offset;
    host_pointers[n_chunks + c].address = output + chunks[c].offset;
    host_pointers[2 * n_chunks + c].address = chunks[c].bin->inverse->entries.data();
    host_slots.push_back(chunks[c].n_columns);
  }
  pointers = pointer_storage.upload(host_pointers);
  slots = {slot_storage.upload(host_slots), columns.stride};
  chunk_sizes = slots.data + keys.size();
}

void SharedInverses::vmult(const Vector dst, const ConstVector src, const Columns &columns) const
{
  for_each_row("Landau::SharedInverses::gather", src, slots, discretization.data, columns,
               Gather{input});
  for (int m = 0; m < std::ssize(meshes); ++m) {
    const std::vector<int> &firsts = meshes[m].first_vertices;
    const auto end = std::lower_bound(firsts.begin(), firsts.end(), columns.count);
    const FloatPointer *first = pointers + meshes[m].first_chunk;
    gemm.multiply_chunks(first + n_chunks, first + 2 * n_chunks, first,
                         chunk_sizes + meshes[m].first_chunk, discretization.meshes[m].mesh.n_dofs,
                         static_cast<int>(end - firsts.begin()));
  }
  for_each_row("Landau::SharedInverses::scatter", dst, slots, discretization.data, columns,
               Scatter{output});
}
} // namespace Landau
