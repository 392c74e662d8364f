#pragma once

#include <landau/matrix_free/cell_pack.h>

namespace Landau
{
/// What FEEvaluation computes at the points. Combine with `|`. deal.II's flags work too.
namespace EvaluationFlags
{
inline constexpr unsigned nothing = 0;
inline constexpr unsigned values = 1;
inline constexpr unsigned gradients = 2;
} // namespace EvaluationFlags

/// Evaluates and integrates a Q_p function on a cell or a boundary face, by sum factorization.
///
/// Names and meanings are deal.II's. The `data` that MatrixFree or BatchMatrixFree hands to a
/// functor gives the template arguments, and decides what the lanes of a value are and which
/// threads share the work:
/// @code
/// FEEvaluation phi(data);
/// phi.read_dof_values(src);
/// phi.evaluate(EvaluationFlags::gradients);
/// phi.for_each_quad_point([&](const int q) { phi.submit_gradient(phi.get_gradient(q), q); });
/// phi.integrate(EvaluationFlags::gradients);
/// phi.distribute_local_to_global(dst);
/// @endcode
template <int dim, int fe_degree, int n_q_points_1d = fe_degree + 1, int fe_components = 1,
          class Number = double,
          class Cell = CellPack<dim, fe_degree, n_q_points_1d, fe_components, Number>>
class FEEvaluation
{
public:
  static constexpr int dimension = dim;
  static constexpr int n_components = fe_components;
  static constexpr int n_q_points = Cell::n_q_points;
  static constexpr int tensor_dofs_per_component = power(fe_degree + 1, dim);
  static constexpr int tensor_dofs_per_cell = n_components * tensor_dofs_per_component;

  /// One number for each lane.
  using scalar_type = Simd<Number>;
  template <class T>
  using PerComponent = std::conditional_t<n_components == 1, T, Tensor<n_components, T>>;
  using value_type = PerComponent<scalar_type>;
  /// As [component][direction].
  using gradient_type = PerComponent<Tensor<dim, scalar_type>>;
  using data_type = Cell;

  template <class Data>
  LANDAU_INLINE explicit FEEvaluation(const Data *data) : cell(*data), buffer(cell.team)
  {
    static_assert(std::is_same_v<Data, Cell>,
                  "FEEvaluation needs the dimension, degree, points, components and number type of "
                  "its MatrixFree. `FEEvaluation phi(data);` deduces them.");
  }

  /// Gathers the cell's nodal values. Constrained ones follow from the homogeneous constraints.
  template <class Source>
  LANDAU_INLINE void read_dof_values(const Source &src)
  {
    for_each_component([&](const int c)
                           LANDAU_INLINE_LAMBDA { cell.read(buffer, values(c), c, src); });
  }

  /// Gathers the values as they stand in @p src, such as boundary values.
  LANDAU_INLINE void read_dof_values_plain(const Number *src)
  {
    read_dof_values(PlainVector<Number>{src});
  }

  /// Adds the cell's integrals to @p dst; those of constrained nodes go to the unknowns they
  /// follow.
  template <class Destination>
  LANDAU_INLINE void distribute_local_to_global(const Destination &dst)
  {
    for_each_component([&](const int c)
                           LANDAU_INLINE_LAMBDA { cell.distribute(dst, buffer, values(c), c); });
  }

  /// Replaces the nodal values by values and perhaps gradients at the points.
  LANDAU_INLINE void evaluate(const unsigned flags)
  {
    const bool with_gradients = flags & EvaluationFlags::gradients;
    if (Cell::is_face && with_gradients)
      differentiate_across_face();
    change_basis<false>(cell.shape.to_points, with_gradients);
    if (with_gradients) {
      for_each_direction<point_dim>([&](const auto d) LANDAU_INLINE_LAMBDA {
        for_each_component([&](const int c) LANDAU_INLINE_LAMBDA {
          contract<PointLines<decltype(d)>>(cell.team, cell.shape.derivative, buffer,
                                            derivatives(c, decltype(d)::value), values(c));
        });
      });
      cell.team.barrier();
    }
  }

  /// Tests what was submitted with the values or gradients of all basis functions.
  LANDAU_INLINE void integrate(const unsigned flags)
  {
    const bool with_gradients = flags & EvaluationFlags::gradients;
    bool has_values = flags & EvaluationFlags::values;
    if (with_gradients)
      for_each_direction<point_dim>([&](const auto d) LANDAU_INLINE_LAMBDA {
        for_each_component([&](const int c) LANDAU_INLINE_LAMBDA {
          contract<PointLines<decltype(d)>>(cell.team, cell.shape.weak_derivative, buffer,
                                            values(c), derivatives(c, decltype(d)::value),
                                            has_values);
        });
        cell.team.barrier();
        has_values = true;
      });
    change_basis<true>(cell.shape.from_points, with_gradients);
    if (Cell::is_face)
      test_across_face(has_values, with_gradients);
  }

  /// Calls function(q) for each point. Only point q may be read or submitted in that call, and a
  /// submission replaces what was evaluated.
  template <class Function>
  LANDAU_INLINE void for_each_quad_point(const Function &function) const
  {
    cell.for_each_quad_point(function);
  }

  /// The same with functor(this, q).
  template <class Functor>
  LANDAU_INLINE void apply_for_each_quad_point(const Functor &functor)
  {
    static_assert(std::is_invocable_v<const Functor &, FEEvaluation *, int>,
                  "A point functor needs operator()(Evaluator *phi, int q) const.");
    for_each_quad_point([&](const int q) LANDAU_INLINE_LAMBDA { functor(this, q); });
  }

  /// Calls function(i) for each node, to get or submit its value.
  template <class Function>
  LANDAU_INLINE void for_each_dof(const Function &function) const
  {
    cell.team.template for_each<tensor_dofs_per_component>(function);
    cell.team.barrier();
  }

  LANDAU_INLINE value_type get_dof_value(const int i) const { return get(node(i)); }
  LANDAU_INLINE void submit_dof_value(const value_type &value, const int i) { set(node(i), value); }

  LANDAU_INLINE value_type get_value(const int q) const { return get(point(q)); }

  LANDAU_INLINE void submit_value(const value_type &value, const int q)
  {
    set(point(q), value * JxW(q));
  }

  LANDAU_INLINE gradient_type get_gradient(const int q) const
  {
    return make_components([&](const int c) LANDAU_INLINE_LAMBDA {
      return cell.geometry.to_real(make_tensor<dim>([&](const int d) LANDAU_INLINE_LAMBDA {
                                     return buffer[derivatives(c, d) + point(q)];
                                   }),
                                   q);
    });
  }

  LANDAU_INLINE void submit_gradient(const gradient_type &gradient, const int q)
  {
    for_each_component([&](const int c) LANDAU_INLINE_LAMBDA {
      const auto flux = cell.geometry.to_unit(component(gradient, c), q);
      LANDAU_UNROLL
      for (int d = 0; d < dim; ++d)
        buffer[derivatives(c, d) + point(q)] = flux[d];
    });
  }

  /// These four need dim > 1 components.
  LANDAU_INLINE scalar_type get_divergence(const int q) const { return trace(get_gradient(q)); }

  LANDAU_INLINE gradient_type get_symmetric_gradient(const int q) const
  {
    return symmetrize(get_gradient(q));
  }

  LANDAU_INLINE void submit_divergence(const scalar_type &value, const int q)
  {
    submit_gradient(diagonal_tensor<dim>(value), q);
  }

  LANDAU_INLINE void submit_symmetric_gradient(const gradient_type &gradient, const int q)
  {
    submit_gradient(symmetrize(gradient), q);
  }

  /// These three are for boundary faces.
  LANDAU_INLINE auto get_normal_vector(const int q) const
  {
    static_assert(Cell::is_face, "Only a boundary face has a normal.");
    return cell.geometry.normal(q);
  }

  LANDAU_INLINE value_type get_normal_derivative(const int q) const
  {
    return get_gradient(q) * get_normal_vector(q);
  }

  LANDAU_INLINE void submit_normal_derivative(const value_type &value, const int q)
  {
    submit_gradient(make_components([&](const int c) LANDAU_INLINE_LAMBDA {
                      return get_normal_vector(q) * component(value, c);
                    }),
                    q);
  }

  LANDAU_INLINE unsigned boundary_id() const { return cell.boundary_id(); }

  /// Geometry has lanes where lanes are cells, and is plain double where they are vertices.
  LANDAU_INLINE auto JxW(const int q) const { return cell.geometry.JxW(q); }
  LANDAU_INLINE auto get_quadrature_point(const int q) const { return cell.geometry.point(q); }

  LANDAU_INLINE int get_current_cell_index() const { return cell.cell_index; }
  LANDAU_INLINE const data_type *get_matrix_free_data() const { return &cell; }

private:
  static constexpr int n = fe_degree + 1, n_q = n_q_points_1d, pitch = Cell::pitch;
  static constexpr int point_dim = Cell::is_face ? dim - 1 : dim;
  static constexpr int array_size = n_q * power(pitch, dim - 1);
  static_assert(fe_degree >= 1 && n_q >= n, "A cell needs at least as many points as nodes.");

  template <class Direction>
  using PointLines = TensorLines<point_dim, Direction::value, pitch, n_q, n_q>;
  /// While the basis changes, earlier directions hold points and later ones nodes.
  template <class Direction>
  using MixedLines = TensorLines<point_dim, Direction::value, pitch, n_q, n>;
  using LinesAcrossFace = TensorLines<dim, dim - 1, pitch, n, n>;

  /// The buffer holds an array of values for each component, and after it one for each derivative.
  LANDAU_INLINE static constexpr int values(const int c) { return c * (dim + 1) * array_size; }
  LANDAU_INLINE static constexpr int derivatives(const int c, const int d)
  {
    return values(c) + (d + 1) * array_size;
  }

  LANDAU_INLINE static int node(const int i) { return spread<dim, n, pitch>(i); }
  LANDAU_INLINE static int point(const int q) { return spread<point_dim, n_q, pitch>(q); }

  template <class Function>
  LANDAU_INLINE static void for_each_component(const Function &function)
  {
    LANDAU_UNROLL
    for (int c = 0; c < n_components; ++c)
      function(c);
  }

  template <class Function>
  LANDAU_INLINE static auto make_components(const Function &function)
  {
    if constexpr (n_components == 1)
      return function(0);
    else
      return make_tensor<n_components>(function);
  }

  template <class T>
  LANDAU_INLINE static const auto &component(const T &x, [[maybe_unused]] const int c)
  {
    if constexpr (n_components == 1)
      return x;
    else
      return x[c];
  }

  LANDAU_INLINE value_type get(const int place) const
  {
    return make_components([&](const int c)
                               LANDAU_INLINE_LAMBDA { return buffer[values(c) + place]; });
  }

  LANDAU_INLINE void set(const int place, const value_type &value)
  {
    for_each_component(
        [&](const int c) LANDAU_INLINE_LAMBDA { buffer[values(c) + place] = component(value, c); });
  }

  /// On a face the derivative across it changes basis like the values.
  template <bool to_nodes, class Matrix>
  LANDAU_INLINE void change_basis(const Matrix &matrix, const bool with_gradients)
  {
    if (cell.is_collocated())
      return;
    for_each_direction<point_dim, to_nodes>([&](const auto d) LANDAU_INLINE_LAMBDA {
      for_each_component([&](const int c) LANDAU_INLINE_LAMBDA {
        contract<MixedLines<decltype(d)>>(cell.team, matrix, buffer, values(c), values(c));
        if constexpr (Cell::is_face)
          if (const int across = derivatives(c, dim - 1); with_gradients)
            contract<MixedLines<decltype(d)>>(cell.team, matrix, buffer, across, across);
      });
      cell.team.barrier();
    });
  }

  /// Calls function(the values of a line across the face, its derivative on the face).
  template <class Function>
  LANDAU_INLINE void for_each_line_across_face(const Function &function)
  {
    cell.team.template for_each<LinesAcrossFace::count>([&](const int line) LANDAU_INLINE_LAMBDA {
      const int start = LinesAcrossFace::start(line);
      for_each_component([&](const int c) LANDAU_INLINE_LAMBDA {
        function(&buffer[values(c) + start], buffer[derivatives(c, dim - 1) + start]);
      });
    });
    cell.team.barrier();
  }

  LANDAU_INLINE void differentiate_across_face()
  {
    for_each_line_across_face([&](const scalar_type *line, scalar_type &derivative) {
      derivative = sum_of<n>([&](const int k) {
        return cell.shape.derivative_at_0[k] * line[k * LinesAcrossFace::stride];
      });
    });
  }

  LANDAU_INLINE void test_across_face(const bool has_values, const bool with_gradients)
  {
    for_each_line_across_face([&](scalar_type *line, const scalar_type &derivative) {
      LANDAU_UNROLL
      for (int k = 0; k < n; ++k)
        line[k * LinesAcrossFace::stride] =
            (k == 0 && has_values ? line[0] : scalar_type{}) +
            (with_gradients ? cell.shape.derivative_at_0[k] * derivative : scalar_type{});
    });
  }

  const Cell &cell;
  typename Cell::Team::template Buffer<scalar_type, n_components *(dim + 1) * array_size> buffer;
};

template <class Cell>
FEEvaluation(const Cell *) -> FEEvaluation<Cell::dimension, Cell::degree, Cell::n_q_points_1d,
                                           Cell::n_components, typename Cell::number_type, Cell>;

template <int dim, int fe_degree, int n_q_points_1d = fe_degree + 1, int n_components = 1,
          class Number = double>
using FEFaceEvaluation =
    FEEvaluation<dim, fe_degree, n_q_points_1d, n_components, Number,
                 CellPack<dim, fe_degree, n_q_points_1d, n_components, Number, true>>;
} // namespace Landau
