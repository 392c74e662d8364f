program host
  use landau
  implicit none
  type(c_ptr) :: collider
  type(landau_species) :: species(2) = [landau_species(9.109d-31, -1, 1d20, 2000), &
                                        landau_species(3.344d-27, 1, 1d20, 500)]
  type(landau_uniform_grid) :: grid = landau_uniform_grid(40, 20, 1d8, 1d8)
  real(c_double), allocatable, target :: f(:), start(:), nodes(:, :)
  real(c_double) :: values(40, 20), first(40, 20), moments(6, 2)
  integer(c_int) :: outcomes(1), i, j, n

  call check(landau_start())
  call check(landau_create_plasma(collider, 2, species, 'host/mesh.h5'//c_null_char, landau_options()))
  n = landau_first_unknown(collider, 1)
  allocate (f(landau_first_unknown(collider, landau_n_species(collider))), nodes(3, n))
  call check(landau_nodes(collider, 0, nodes))
  if (maxval(nodes) < 1d8) error stop 'The nodes are not in m/s.'
  if (landau_nodes(collider, 2, nodes) /= 1) error stop 'A wrong species passes.'
  if (landau_error(collider) /= 'There is no species 2.') error stop 'The message is wrong.'

  ! Electrons on our own grid, without ions.
  do concurrent (i=1:40, j=1:20)
    values(i, j) = 1d-3*exp(-((i - 20.5d0)/5.5d0)**2 - ((j - 0.5d0)/5)**2)
  end do
  first = values
  f = 0
  call check(landau_from_grid(collider, 0, 1d0, grid, f, values))
  start = f
  do i = 1, 3
    call check(landau_advance(collider, landau_vertices(1, c_loc(f)), 1d-3, outcomes))
    if (outcomes(1) /= landau_advanced) error stop 'The vertex has failed.'
  end do
  call check(landau_add_to_grid(collider, 0, 1d0, grid, values, f - start))
  call check(landau_moments(collider, landau_vertices(1, c_loc(f)), moments))
  if (abs(moments(6, 1)/moments(5, 1) - 2) > 1d-3) error stop 'The nodes are not isotropic.'
  if (values(30, 1) > 0.9d0*first(30, 1)) error stop 'The grid has not got the change.'

  call landau_destroy(collider)
  call check(landau_stop())

contains

  subroutine check(status)
    integer(c_int), intent(in) :: status

    if (status /= 0) error stop landau_error(collider)
  end subroutine
end program
