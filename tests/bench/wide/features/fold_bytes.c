/* The peer and the problem of fold_bytes.sk. */
#include "wide.h"

PEER(fold_bytes) {
    ARRAY(0, const uint8_t, base);
    ARRAY(1, int, result);
    int r = 0;
    FOLD (i, COUNTED, +, r) {
        if (base[i] == 'C' || base[i] == 'G')
            r++;
    };
    *result = r;
}

FEATURE_SIZES();
ARRAYS(IN(UCHAR, 65, 73, COUNTED), VALUE(INT));
CALL(fold_bytes(STREAM(0), RESULT(1)));
PROBLEM(fold_bytes, .allowed = {0});
