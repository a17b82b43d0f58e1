/* Counts the runtime's allocations, and fails one of them. */
#ifndef TESTS_RUNTIME_ALLOCATIONS_H
#define TESTS_RUNTIME_ALLOCATIONS_H

extern _Atomic int allocation_count;
extern int failing_allocation; /* by that count; -1 for none */

#endif
