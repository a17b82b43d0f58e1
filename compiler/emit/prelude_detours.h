
/* ---- Ways round what NVIDIA's compilers get wrong, as of CUDA 13.0 ---- */

#if SK_NVIDIA
/* Hides a condition from the first stage of the compiler. The second removes the copy. Else
 * - a loop ends after one iteration, if it would end when a rising counter is below a limit that
 *   lies a known distance from its start, or a falling one above;
 * - `a < 0 ? a : 0` becomes an instruction that chooses the other zero;
 * - `a < 0 ? -a : a` is taken never to be negative, which the least integer is. */
SK_FUNCTION bool sk_hide(bool condition) {
    int word = condition;
    __asm__("mov.b32 %0, %0;" : "+r"(word));
    return word != 0;
}
#define SK_HIDE sk_hide
#ifdef SK_STRICT
/* The second stage drops fabs() from a choice between -0 and a positive number. */
#define SK_ABS(T) sk_clear_sign_##T
SK_FUNCTION float sk_clear_sign_f32(float a) {
    __asm__("and.b32 %0, %0, 0x7fffffff;" : "+f"(a));
    return a;
}
SK_FUNCTION double sk_clear_sign_f64(double a) {
    __asm__("and.b64 %0, %0, 0x7fffffffffffffff;" : "+d"(a));
    return a;
}
#endif
#endif
