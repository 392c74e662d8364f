#pragma once

#include <landau/base/gemm.h>
#include <landau/base/shared_cache.h>
#include <landau/physics/model_block.h>

#include <atomic>
#include <unordered_map>

namespace Landau
{
/// Preconditions each species' block with the dense inverse of its model (see model_block.h).
///
/// The blocks of a tile are gathered into chunks with one key each, so that all of them take one
/// batched matrix product. An inverse depends on its key alone and is kept for later steps. Single
/// precision is enough, since it acts on residuals.
class SharedInverses
{
public:
  /// The inverses by mesh and key, for all members of a Crew.
  struct Cache
  {
    SharedCache<std::pair<int, ModelKey>, DeviceMatrix<float>> inverses;
    std::atomic<std::size_t> n_entries = 0;
  };

  SharedInverses(const Discretization &discretization, Cache &cache);

  /// Whether all meshes are small enough for dense inverses, and the kernel is the model's.
  static bool is_affordable(const Plasma &plasma);

  /// Waits for the device, to learn which inverse each block needs.
  void find_keys(const Tile &tile, ConstVector acceleration);

  /// Sorts the blocks into chunks, on the host. Kernels launched since find_keys() run meanwhile.
  void reinit(const Columns &columns);

  void vmult(Vector dst, ConstVector src, const Columns &columns) const;

private:
  struct Bin
  {
    std::shared_ptr<const DeviceMatrix<float>> inverse;
    /// The last of its chunks.
    int open_chunk = -1;
  };

  struct Mesh
  {
    /// Those of the tile.
    std::unordered_map<ModelKey, Bin> bins;
    /// Of each chunk, in ascending order.
    std::vector<int> first_vertices;
    int first_chunk = 0;
  };

  Bin &find_bin(int mesh, ModelKey key);

  const Discretization &discretization;
  std::vector<Mesh> meshes;
  Cache &cache;
  Gemm gemm;

  /// For each species and vertex, its key and the offset of its column in the buffers.
  std::vector<ModelKey> keys;
  Rows<const int> slots;
  /// The columns in use of each chunk.
  const int *chunk_sizes = nullptr;
  float *input = nullptr, *output = nullptr;
  /// For all chunks: their inputs, then their outputs, then their matrices.
  const FloatPointer *pointers = nullptr;
  int n_chunks = 0;

  Workspace<ModelKey> key_storage{"Landau::SharedInverses::keys"};
  Workspace<int> slot_storage{"Landau::SharedInverses::slots"};
  Workspace<float> buffers{"Landau::SharedInverses::buffers"};
  Workspace<FloatPointer> pointer_storage{"Landau::SharedInverses::pointers"};
};
} // namespace Landau
