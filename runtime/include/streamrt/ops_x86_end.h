/* Ends each header that is built on ops_x86.h, so that the next can define these for its own width.
 */
#undef SK_VECTOR
#undef SK_MM
#undef SK_BITS
#undef SK_HALF
#undef SK_HALF_low
#undef SK_HALF_high
#undef SK_JOIN
#undef SK_QUADS
