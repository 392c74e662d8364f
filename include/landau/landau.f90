! The C interface of landau.h for Fortran. A module file suits one compiler only, so compile this
! with your program. Species count from 0, and the name of a file ends in c_null_char.
module landau
  use, intrinsic :: iso_c_binding
  implicit none

  type, bind(c) :: landau_species
    real(c_double) :: mass, charge, density, temperature
  end type

  type, bind(c) :: landau_options
    real(c_double) :: coulomb_logarithm = 0, step = 0
    integer(c_int) :: skips_grid_checks = 0
  end type

  type, bind(c) :: landau_vertices
    integer(c_int) :: count = 0
    type(c_ptr) :: f = c_null_ptr
    integer(c_int) :: is_on_device = 0
    type(c_ptr) :: scale = c_null_ptr, electric_field = c_null_ptr
    real(c_double) :: time = 0
    integer(c_int) :: first = 0
  end type

  type, bind(c) :: landau_uniform_grid
    integer(c_int) :: n_parallel, n_across
    real(c_double) :: parallel_extent, across_extent, magnetic_field = 0
  end type

  enum, bind(c)
    enumerator :: landau_advanced, landau_not_converged, landau_unfit_grid
  end enum

  interface
    integer(c_int) function landau_start() bind(c)
      import
    end function

    integer(c_int) function landau_stop() bind(c)
      import
    end function

    integer(c_int) function landau_create(collider, prepared_case) bind(c)
      import
      type(c_ptr), intent(out) :: collider
      character(kind=c_char), intent(in) :: prepared_case(*)
    end function

    integer(c_int) function landau_create_plasma(collider, n_species, species, mesh_file, options) bind(c)
      import
      type(c_ptr), intent(out) :: collider
      integer(c_int), value :: n_species
      type(landau_species), intent(in) :: species(*)
      character(kind=c_char), intent(in) :: mesh_file(*)
      type(landau_options), intent(in) :: options
    end function

    subroutine landau_destroy(collider) bind(c)
      import
      type(c_ptr), value :: collider
    end subroutine

    integer(c_int) function landau_n_species(collider) bind(c)
      import
      type(c_ptr), value :: collider
    end function

    integer(c_int) function landau_first_unknown(collider, species) bind(c)
      import
      type(c_ptr), value :: collider
      integer(c_int), value :: species
    end function

    integer(c_int) function landau_nodes(collider, species, velocities) bind(c)
      import
      type(c_ptr), value :: collider
      integer(c_int), value :: species
      real(c_double), intent(inout) :: velocities(*)
    end function

    integer(c_int) function landau_initialize(collider, vertices, states) bind(c)
      import
      type(c_ptr), value :: collider
      type(landau_vertices), intent(in) :: vertices
      real(c_double), intent(in) :: states(*)
    end function

    integer(c_int) function landau_advance(collider, vertices, interval, outcomes) bind(c)
      import
      type(c_ptr), value :: collider
      type(landau_vertices), intent(in) :: vertices
      real(c_double), value :: interval
      integer(c_int), intent(out) :: outcomes(*)
    end function

    integer(c_int) function landau_moments(collider, vertices, moments) bind(c)
      import
      type(c_ptr), value :: collider
      type(landau_vertices), intent(in) :: vertices
      real(c_double), intent(inout) :: moments(*)
    end function

    integer(c_int) function landau_evaluate(collider, vertices, dst) bind(c)
      import
      type(c_ptr), value :: collider
      type(landau_vertices), intent(in) :: vertices
      type(c_ptr), value :: dst
    end function

    integer(c_int) function landau_apply_jacobian(collider, vertices, dst, src) bind(c)
      import
      type(c_ptr), value :: collider
      type(landau_vertices), intent(in) :: vertices
      type(c_ptr), value :: dst, src
    end function

    integer(c_int) function landau_apply_mass(collider, vertices) bind(c)
      import
      type(c_ptr), value :: collider
      type(landau_vertices), intent(in) :: vertices
    end function

    integer(c_int) function landau_apply_inverse_mass(collider, vertices) bind(c)
      import
      type(c_ptr), value :: collider
      type(landau_vertices), intent(in) :: vertices
    end function

    integer(c_int) function landau_from_grid(collider, species, scale, grid, &
        nodes, values) bind(c)
      import
      type(c_ptr), value :: collider
      integer(c_int), value :: species
      real(c_double), value :: scale
      type(landau_uniform_grid), intent(in) :: grid
      real(c_double), intent(inout) :: nodes(*)
      real(c_double), intent(in) :: values(*)
    end function

    integer(c_int) function landau_add_to_grid(collider, species, scale, grid, &
        values, change) bind(c)
      import
      type(c_ptr), value :: collider
      integer(c_int), value :: species
      real(c_double), value :: scale
      type(landau_uniform_grid), intent(in) :: grid
      real(c_double), intent(inout) :: values(*)
      real(c_double), intent(in) :: change(*)
    end function

    integer(c_int) function landau_from_particles(collider, species, scale, n_particles, &
        velocities, nodes, weights) bind(c)
      import
      type(c_ptr), value :: collider
      integer(c_int), value :: species
      real(c_double), value :: scale
      integer(c_int), value :: n_particles
      real(c_double), intent(in) :: velocities(*)
      real(c_double), intent(inout) :: nodes(*)
      real(c_double), intent(in) :: weights(*)
    end function

    integer(c_int) function landau_add_to_particles(collider, species, scale, n_particles, &
        velocities, weights, f, change) bind(c)
      import
      type(c_ptr), value :: collider
      integer(c_int), value :: species
      real(c_double), value :: scale
      integer(c_int), value :: n_particles
      real(c_double), intent(in) :: velocities(*)
      real(c_double), intent(inout) :: weights(*)
      real(c_double), intent(in) :: f(*), change(*)
    end function
  end interface

contains

  function landau_error(collider) result(message)
    type(c_ptr), intent(in) :: collider
    character(:), allocatable :: message
    interface
      type(c_ptr) function c_error(collider) bind(c, name='landau_error')
        import
        type(c_ptr), value :: collider
      end function
      integer(c_size_t) function strlen(text) bind(c)
        import
        type(c_ptr), value :: text
      end function
    end interface
    character(kind=c_char), pointer :: letters(:)

    call c_f_pointer(c_error(collider), letters, [strlen(c_error(collider))])
    message = transfer(letters, repeat(' ', size(letters)))
  end function
end module
