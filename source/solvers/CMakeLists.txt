target_sources(landau_core PRIVATE
  anderson.cc batch_layout.cc batch_matrix.cc batch_report.cc batch_solver.cc connected_blocks.cc
  lockstep_space.cc newton_system.cc point_block_jacobi.cc solver_ladder.cc)
