#!/usr/bin/env bash
# Two modules that have a helper of the same name, in one program. Only documented names leave them.
# shellcheck source=tests/driver/common.sh
source "$SOURCE_DIR/tests/driver/common.sh"
need ar nm

exported() {
    nm --defined-only --extern-only "$@" | awk 'NF == 3 && $3 !~ /^__odr_asan/ { print $3 }' | sort
}

streamcc "$inputs/scale.sk" -prefix=first_ -target=cpu,cuda -D FACTOR=2 -o first
streamcc "$inputs/scale.sk" -prefix=second_ -target=scalar,opencl -D FACTOR=3 -o second
cat >both.c <<'END'
#include "first/scale.sk.h"
#include "second/scale.sk.h"
sk_status scale(const sk_stream *x, sk_stream *r) {
    const sk_status status = first_scale(x, r);
    return status == SK_OK ? second_scale(r, r) : status;
}
END
"$CC" -c "$include" both.c "$inputs/scale_main.c"

for module in first second; do
    "$CC" -c -fPIC "$include" $module/scale.sk.c -o $module.o
    ar rc lib$module.a $module.o
    link lib$module.so -shared -Wl,-z,defs $module.o
    same 'symbols of the archive' ${module}_scale "$(exported lib$module.a)"
    same 'symbols of the shared library' ${module}_scale "$(exported -D lib$module.so)"
done

for libraries in 'libfirst.a libsecond.a' './libfirst.so ./libsecond.so' 'libfirst.a ./libsecond.so'; do
    # shellcheck disable=SC2086
    link program scale_main.o both.o $libraries
    expect 0 '60 120 180' ./program
done

for symbol in $(exported -D "$RUNTIME"); do
    grep -q -r -w -e "$symbol" "$SOURCE_DIR/runtime/include" ||
        fail "the runtime exports $symbol, which no header declares"
done
