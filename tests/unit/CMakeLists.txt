# The back end: what the passes make of a kernel, and the schedules that only some launches reach.
streamcc_add_check_test(unit SOURCES compile.c entries.c fusions.c main.c optimised.c printed.c verifier.c
  LIBRARIES streamcc_emit streamcc_lower)

streamcc_add_check_test(unit_caches SOURCES caches.c LIBRARIES streamrt)
streamcc_add_kernels(unit_caches SOURCES caches.sk)
