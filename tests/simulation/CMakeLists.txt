landau_add_suite(simulation batch_operator.cc batch_stepper.cc collider.cc default_grids.cc grid_ladder.cc
  hdf5_file.cc linearization.cc physics_terms.cc simulation.cc step_control.cc terms.cc
  three_velocities.cc time_integrator.cc)
