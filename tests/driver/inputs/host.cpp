// A C++ program. It prints what three modules, one of them its own, make of 1.
#include "2d scale.sk.h"

#include <cstdio>

extern "C" sk_status archive_scale(const sk_stream *x, sk_stream *r);
extern "C" sk_status shared_scale(const sk_stream *x, sk_stream *r);

int main() {
    const decltype(&scale) kernels[] = {archive_scale, shared_scale, scale};
    for (const auto kernel : kernels) {
        float value = 1;
        sk_stream *const stream = sk_stream_wrap(SK_FLOAT, sk_shape1(1), &value);
        const sk_status status = kernel(stream, stream);
        sk_stream_free(stream);
        std::printf("%g ", status == SK_OK ? value : 0);
    }
}
