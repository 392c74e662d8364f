#pragma once

#include <landau/base/gemm.h>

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
  /// n_source_rows rows in all.
  void start(Vector dst, int n_rows, int n_source_rows, const Columns &columns, const Mode &mode);
  void finish();

  /// Tells that all sources fit into the rows from @p source on. If that one comes first, the
  /// others are put behind it, which saves its copy.
  void offer_room(const Vector source) { room = source; }

  const Columns &columns() const { return current_columns; }

  /// The result, to add to.
  Vector result();

  /// Adds table × x, and returns x for the caller to fill.
  Vector add_product(const DeviceMatrix<double> &table);
  void add_product(const DeviceMatrix<double> &table, ConstVector x);

  /// The same for the tables of the parts of x that are even and odd in z; see
  /// Gemm::multiply_butterfly().
  std::pair<Vector, Vector> add_mirrored_product(const DeviceMatrix<double> &even_table,
                                                 const DeviceMatrix<double> &odd_table,
                                                 const ButterflyRow *rows);

  /// For the use of a CollisionIntegral.
  Gemm gemm;
  Workspace<double> scratch{"Landau::IntegralSum::scratch"};

private:
  struct Products
  {
    BlockRow block_row() const { return {tables, sources}; }

    std::vector<const DeviceMatrix<double> *> tables;
    Vector sources;
    int n_rows = 0;
    Workspace<double> storage{"Landau::IntegralSum::products"};
  };

  Vector push(Products &products, const DeviceMatrix<double> &table) const;
  void flush();

  Columns current_columns;
  Vector dst, room;
  int n_rows = 0, capacity = 0;
  bool is_written = false;
  Products plain, even, odd;
  const ButterflyRow *butterfly = nullptr;
};
} // namespace Landau
