#include <support/random.h>
#include <support/refusal.h>

#include <landau/base/crew.h>
#include <landau/base/pack_team.h>
#include <landau/base/shared_cache.h>

#include <atomic>
#include <numeric>
#include <thread>

namespace Landau::Testing
{
namespace
{
/// Doubles the first @p n_rows rows, and writes their old sum to the next.
void double_and_sum(const Vector x, const int n_rows, const Columns &columns)
{
  for_each_pack(
      "Landau::test", columns, 1, KOKKOS_LAMBDA(const PackTeam &team) {
        const Lanes<double> rows = team.lanes(x);
        const Pack sum = team.sum(n_rows, [&](const int i) { return rows[i]; });
        team.fill(rows, n_rows, [&](const int i) { return 2 * rows[i]; });
        if (team.is_leader())
          rows.set(n_rows, sum);
      });
}

// A GPU has teams of another width for each of these tiles.
TEST(PackTeam, VisitsEachRowOnceInTilesOfAnyWidth)
{
  for (const int n_vertices : {1, 500, 2000, 9000})
    for (const int n_rows : {0, 1, 67, 300}) {
      const Columns columns = Columns::for_vertices(n_vertices);
      const std::vector<double> before = random_values((n_rows + 2) * columns.stride, n_rows);
      const auto x = to_device("Landau::test", before);
      double_and_sum({x.data(), columns.stride}, n_rows, columns);

      std::vector<double> expected = before;
      const Vector rows = {expected.data(), columns.stride};
      for (int vertex = 0; vertex < columns.count; ++vertex) {
        rows(n_rows, vertex) = 0;
        for (int i = 0; i < n_rows; ++i) {
          rows(n_rows, vertex) += rows(i, vertex);
          rows(i, vertex) *= 2;
        }
      }
      EXPECT_LT(relative_error(to_host(x), expected), 1e-14) << n_vertices << " " << n_rows;
    }
}

TEST(Crew, DoesEachJobOnceAndPassesErrorsOn)
{
  Crew crew;
  std::vector<int> done(100), jobs_of_member(Crew::size());
  crew.share(Crew::size(), 100, [&](const int member, const int job) {
    done[job] += to_host(to_device("Landau::test", std::vector{1}))[0];
    ++jobs_of_member.at(member);
  });
  EXPECT_THAT(done, testing::Each(1));
  EXPECT_EQ(std::reduce(jobs_of_member.begin(), jobs_of_member.end()), 100);

  const auto fail_once = [](int, const int job) { require(job != 57, "Job ", job, " fails."); };
  EXPECT_THAT([&] { crew.share(Crew::size(), 100, fail_once); }, is_refused_for("Job 57"));
  const ExecutionScope scope{ExecutionSpace()};
  EXPECT_EQ(Crew::size(), 1);
}

TEST(SharedCache, MakesEachValueOnceForAllThreads)
{
  SharedCache<int, int> cache;
  std::atomic<int> n_made = 0, sum = 0;
  const auto square = [&](const int key) {
    return cache.get(key, [&] {
      ++n_made;
      std::this_thread::yield();
      return std::make_unique<int>(key * key);
    });
  };
  std::vector<std::jthread> threads(4);
  for (std::jthread &thread : threads)
    thread = std::jthread([&] {
      for (int key = 0; key < 100; ++key)
        sum += *square(key);
    });
  threads.clear();
  EXPECT_EQ(n_made, 100);
  EXPECT_EQ(sum, 4 * 328'350);

  const std::shared_ptr<const int> kept = square(3);
  cache.clear();
  EXPECT_NE(square(3), kept);
  EXPECT_EQ(*kept, 9);
}
} // namespace
} // namespace Landau::Testing
