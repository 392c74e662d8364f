#include <landau/base/invert.h>
#include <landau/solvers/point_block_jacobi.h>

namespace Landau
{
namespace
{
std::vector<std::vector<int>> neighbouring_rows(const int n_rows, const int block_size)
{
  require(block_size >= 1, "The block size is ", block_size, "; it must be positive.");
  std::vector<std::vector<int>> blocks(round_up(n_rows, block_size) / block_size);
  for (int row = 0; row < n_rows; ++row)
    blocks[row / block_size].push_back(row);
  return blocks;
}

/// Calls function(size, i, rows, values) for row i of each block.
template <class Block, class Number, class Function>
struct BlockRows
{
  LANDAU_INLINE void operator()(const int slot) const
  {
    const Block block = blocks[block_of_slot[slot]];
    function(block.size, slot - block.first_slot, rows + block.first_slot,
             values + block.first_value);
  }

  const Block *blocks;
  const int *rows, *block_of_slot;
  Number *values;
  Function function;
};
} // namespace

template <class Number>
template <class Function>
void PointBlockJacobi<Number>::for_each_row(const char *label, const Function &function) const
{
  for_each_index(label, rows.extent_int(0),
                 BlockRows<Block, Number, Function>{blocks.data(), rows.data(),
                                                    block_of_slot.data(), values.data(), function});
}

template <class Number>
PointBlockJacobi<Number>::PointBlockJacobi(const std::vector<std::vector<int>> &lists)
{
  std::vector<Block> host_blocks;
  std::vector<int> all_rows, owners;
  std::size_t n_values = 0;
  for (const std::vector<int> &list : lists) {
    owners.resize(owners.size() + list.size(), static_cast<int>(host_blocks.size()));
    host_blocks.push_back(
        {static_cast<int>(all_rows.size()), static_cast<int>(list.size()), n_values});
    all_rows.insert(all_rows.end(), list.begin(), list.end());
    n_values += list.size() * list.size();
  }
  require_partition(lists, static_cast<int>(all_rows.size()));
  blocks = to_device("Landau::PointBlockJacobi::blocks", host_blocks);
  rows = to_device("Landau::PointBlockJacobi::rows", all_rows);
  block_of_slot = to_device("Landau::PointBlockJacobi::block_of_slot", owners);
  values = DeviceView<Number *>("Landau::PointBlockJacobi::values", n_values);
}

template <class Number>
PointBlockJacobi<Number>::PointBlockJacobi(const int n_rows, const int block_size)
    : PointBlockJacobi(neighbouring_rows(n_rows, block_size))
{
}

template <class Number>
std::vector<std::vector<int>> PointBlockJacobi<Number>::group(const std::vector<int> &labels,
                                                              const int n_rows,
                                                              const int n_components)
{
  std::vector<std::vector<int>> nodes(labels.size());
  for (int row = 0; row < n_rows; ++row) {
    std::vector<int> &node = nodes[labels[row] / n_components];
    node.resize(n_components);
    node[labels[row] % n_components] = row;
  }
  std::erase_if(nodes, [](const std::vector<int> &node) { return node.empty(); });
  return nodes;
}

template <class Number>
void PointBlockJacobi<Number>::update(const SparseMatrix<Number> &matrix)
{
  require(matrix.pattern.n_rows() == rows.extent_int(0), "The matrix has ", matrix.pattern.n_rows(),
          " rows, but the blocks have ", rows.size(), ".");
  for_each_row(
      "Landau::PointBlockJacobi::update",
      KOKKOS_LAMBDA(const int n, const int i, const int *own, Number *block) {
        for (int j = 0; j < n; ++j)
          block[i * n + j] = matrix(own[i], own[j]);
      });
  invert();
}

template <class Number>
void PointBlockJacobi<Number>::update_from_columns(const std::vector<const Number *> &columns)
{
  require(values.size() == rows.size() * columns.size(),
          "The blocks are not those of this operator. Call initialize().");

  for (int j = 0; j < std::ssize(columns); ++j) {
    const Number *column = columns[j];
    for_each_row(
        "Landau::PointBlockJacobi::update",
        KOKKOS_LAMBDA(const int n, const int i, const int *own, Number *block) {
          block[i * n + j] = column[own[i]];
        });
  }
  invert();
}

template <class Number>
void PointBlockJacobi<Number>::invert()
{
  const DeviceView<int *> pivots = allocate<int *>("Landau::PointBlockJacobi::pivots", rows.size());
  const Block *all = blocks.data();
  Number *all_values = values.data();
  int first_singular = 0;
  Kokkos::parallel_reduce(
      "Landau::PointBlockJacobi::invert", index_range(blocks.extent_int(0)),
      KOKKOS_LAMBDA(const int b, int &found) {
        const Block block = all[b];
        Number *a = all_values + block.first_value;
        if (!invert_with_pivoting(
                [&](const int i, const int j) -> Number & { return a[i * block.size + j]; },
                [&](const int i) -> int & { return pivots[block.first_slot + i]; }, block.size))
          found = std::min(found, b);
      },
      Kokkos::Min<int>(first_singular));
  if (first_singular < blocks.extent_int(0))
    fail("Block ", first_singular, ", which starts with row ",
         to_host(rows)[to_host(blocks)[first_singular].first_slot], ", is singular or not finite.");
}

template <class Number>
void PointBlockJacobi<Number>::apply(Number *dst, const Number *src, const bool transpose) const
{
  require(dst != src || rows.size() == 0,
          "The source and the destination must be different vectors.");
  for_each_row(
      "Landau::PointBlockJacobi::apply",
      KOKKOS_LAMBDA(const int n, const int i, const int *own, Number *block) {
        Number sum = 0;
        for (int j = 0; j < n; ++j)
          sum += block[transpose ? j * n + i : i * n + j] * src[own[j]];
        dst[own[i]] = sum;
      });
}

template class PointBlockJacobi<float>;
template class PointBlockJacobi<double>;
} // namespace Landau
