#include <landau/physics/integral_sum.h>

namespace Landau
{
void IntegralSum::start(const Vector new_dst, const int new_n_rows, const int n_source_rows,
                        const Columns &columns, const Mode &mode)
{
  current_columns = columns;
  dst = new_dst;
  room = {};
  n_rows = new_n_rows;
  is_written = mode.adds;
  gemm.precision = mode.precision;
  capacity = n_source_rows;
}

void IntegralSum::finish()
{
  flush();
  result();
}

Vector IntegralSum::result()
{
  if (!std::exchange(is_written, true))
    assign(dst, n_rows, current_columns);
  return dst;
}

Vector IntegralSum::add_product(const DeviceMatrix<double> &table)
{
  if (plain.tables.size() == Gemm::max_blocks)
    flush();
  return push(plain, table);
}

void IntegralSum::add_product(const DeviceMatrix<double> &table, const ConstVector x)
{
  if (!plain.tables.empty() || x.data != room.data)
    return assign(add_product(table), table.n_columns, current_columns, x);
  plain.tables = {&table};
  plain.sources = room;
  plain.n_rows = table.n_columns;
}

std::pair<Vector, Vector> IntegralSum::add_mirrored_product(const DeviceMatrix<double> &even_table,
                                                            const DeviceMatrix<double> &odd_table,
                                                            const ButterflyRow *rows)
{
  if (even.tables.size() == Gemm::max_blocks)
    flush();
  butterfly = rows;
  return {push(even, even_table), push(odd, odd_table)};
}

Vector IntegralSum::push(Products &products, const DeviceMatrix<double> &table) const
{
  if (products.tables.empty())
    products.sources = products.storage.rows(capacity, current_columns);
  products.tables.push_back(&table);
  return products.sources.from(std::exchange(products.n_rows, products.n_rows + table.n_columns));
}

void IntegralSum::flush()
{
  if (!plain.tables.empty())
    gemm.multiply(dst, plain.block_row(), current_columns, std::exchange(is_written, true));
  if (!even.tables.empty())
    gemm.multiply_butterfly(dst, butterfly, even.block_row(), odd.block_row(), current_columns,
                            std::exchange(is_written, true));
  for (Products *products : {&plain, &even, &odd}) {
    products->tables.clear();
    products->n_rows = 0;
  }
}
} // namespace Landau
