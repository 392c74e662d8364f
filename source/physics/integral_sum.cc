#include <landau/physics/integral_sum.h>

namespace Landau
{
void IntegralSum::start(const Vector new_dst, const int new_n_rows, const int n_source_rows,
                        const Columns &columns, const Mode &mode, const Vector new_room)
{
  current_columns = columns;
  dst = new_dst;
  room = new_room;
  n_rows = new_n_rows;
  is_written = mode.adds;
  gemm.precision = mode.precision;
  capacity = n_source_rows;
}

void IntegralSum::flush()
{
  if (join == nullptr)
    return;
  std::array<BlockRow, max_classes> products;
  for (int s = 0; s < join->n_classes(); ++s)
    products[s] = {classes[s].tables, classes[s].sources};
  join->multiply(dst, products, current_columns, std::exchange(is_written, true), gemm, scratch);
  for (Products &each : classes) {
    each.tables.clear();
    each.n_rows = 0;
  }
  join = nullptr;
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

ClassVectors IntegralSum::add_product(const ClassJoin &new_join,
                                      const std::span<const FactoredMatrix> tables,
                                      const ConstVector source)
{
  if (join != nullptr && join->directions != new_join.directions)
    flush();
  join = &new_join;
  const bool is_in_place =
      source.data == room.data && tables.size() == 1 && !tables[0].is_low_rank();
  ClassVectors rows = {};
  for (int s = 0; s < join->n_classes(); ++s) {
    Products &own = classes[s];
    if (own.tables.empty())
      own.sources = is_in_place ? room : own.storage.rows(capacity, current_columns);
    own.tables.push_back(&tables[s].left);
    rows[s] = own.sources.from(std::exchange(own.n_rows, own.n_rows + tables[s].left.n_columns));
  }
  return rows;
}
} // namespace Landau
