#pragma once

#include <landau/physics/mirror_classes.h>

namespace Landau
{
/// The sum of collision integrals over source grids, at the points of one target grid.
///
/// The result is eight times as long as a source, so products with tables are collected and made
/// in one pass over it.
class IntegralSum
{
public:
  struct Mode
  {
    Precision precision = Precision::full;
    /// Whether the sum starts from what the result holds.
    bool adds = false;
  };

  /// Begins a sum of @p n_rows rows that finish() writes to @p dst. The sources have @p
  /// n_source_rows rows in all. If the first is @p room, as many rows from there on are free for
  /// them, which saves its copy.
  void start(Vector dst, int n_rows, int n_source_rows, const Columns &columns, const Mode &mode,
             Vector room = {});

  /// Makes the products so far, of which there may be Gemm::max_blocks.
  void flush();

  void finish();

  const Columns &columns() const { return current_columns; }

  /// The result, to add to.
  Vector result();

  /// Adds the field whose classes are the left factors of @p tables times the returned rows, which
  /// the caller fills from @p source.
  ClassVectors add_product(const ClassJoin &join, std::span<const FactoredMatrix> tables,
                           ConstVector source);

  /// For the use of a CollisionIntegral.
  Gemm gemm;
  Workspace<double> scratch{"Landau::IntegralSum::scratch"};

private:
  struct Products
  {
    std::vector<const DeviceMatrix<double> *> tables;
    Vector sources;
    int n_rows = 0;
    Workspace<double> storage{"Landau::IntegralSum::products"};
  };

  Columns current_columns;
  Vector dst, room;
  int n_rows = 0, capacity = 0;
  bool is_written = false;
  /// Of the products that wait, or null.
  const ClassJoin *join = nullptr;
  std::array<Products, max_classes> classes;
};
} // namespace Landau
