target_sources(landau_core PRIVATE batch.cc batch_operator.cc batch_stepper.cc c_interface.cc
  case_meshes.cc case_stepper.cc case_terms.cc cell_errors.cc checkpoint.cc collider.cc
  command_line.cc communicator.cc conservation.cc grid_check.cc grid_choice.cc grid_ladder.cc
  grid_transfer.cc hdf5_file.cc host_transfer.cc initial_state.cc linearization.cc
  mesh_adaptation.cc mesh_file.cc output_directory.cc parse_number.cc plausibility.cc
  point_values.cc result_tables.cc run_output.cc settings.cc settings_file.cc settings_validation.cc
  simulation.cc step_control.cc step_report.cc summary.cc survey.cc tile_loader.cc
  time_integrator.cc wide_cells.cc)

add_executable(landau-core landau_core_main.cc)
target_link_libraries(landau-core PRIVATE Landau::core)
landau_enable_warnings(landau-core)
