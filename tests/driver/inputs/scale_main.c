/* Prints ten times what the kernel `scale` makes of 1, 2 and 3. It runs in the user's locale. */
#include <locale.h>
#include <stdio.h>
#include <streamrt.h>

sk_status scale(const sk_stream *x, sk_stream *r);

int main(void) {
    float x[] = {1, 2, 3};
    float r[] = {0, 0, 0};
    setlocale(LC_ALL, "");
    sk_stream *xs = sk_stream_wrap(SK_FLOAT, sk_shape1(3), x);
    sk_stream *rs = sk_stream_wrap(SK_FLOAT, sk_shape1(3), r);
    const sk_status status = scale(xs, rs);
    printf("%d %d %d\n", (int)(10 * r[0]), (int)(10 * r[1]), (int)(10 * r[2]));
    sk_stream_free(xs);
    sk_stream_free(rs);
    return status != SK_OK;
}
