#include <landau/solvers/batch_matrix.h>

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/connected_components.hpp>
#include <boost/graph/cuthill_mckee_ordering.hpp>

#include <numeric>

namespace Landau
{
namespace
{
using Graph = boost::adjacency_list<boost::vecS, boost::vecS, boost::undirectedS>;

/// The graph of some @p rows that couple to no others, where row i is vertex place[i].
Graph graph_of(const CsrPattern &matrix, const std::vector<int> &rows,
               const std::vector<int> &place)
{
  Graph graph(rows.size());
  for (const int row : rows)
    for (int k = matrix.row_starts[row]; k < matrix.row_starts[row + 1]; ++k)
      if (matrix.columns[k] != row)
        boost::add_edge(place[row], place[matrix.columns[k]], graph);
  return graph;
}
} // namespace

std::vector<std::vector<int>> connected_blocks(const CsrPattern &matrix)
{
  matrix.validate();
  std::vector<int> place(matrix.n_rows()), component(matrix.n_rows());
  std::iota(place.begin(), place.end(), 0);
  std::vector<std::vector<int>> blocks(
      boost::connected_components(graph_of(matrix, place, place), component.data()));
  for (int row = 0; row < matrix.n_rows(); ++row) {
    place[row] = static_cast<int>(blocks[component[row]].size());
    blocks[component[row]].push_back(row);
  }
  // Given the whole graph, Boost would visit all of it for each component.
  for (std::vector<int> &block : blocks) {
    std::vector<int> order(block.size());
    boost::cuthill_mckee_ordering(graph_of(matrix, block, place), order.rbegin());
    for (int &row : order)
      row = block[row];
    block = std::move(order);
  }
  return blocks;
}
} // namespace Landau
