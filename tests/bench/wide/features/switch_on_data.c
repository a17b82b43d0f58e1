/* The peer and the problem of switch_on_data.sk. */
#include "wide.h"

PEER(switch_on_data) {
    ARRAY(0, const uint8_t, op);
    ARRAY(1, const float, a);
    ARRAY(2, const float, b);
    ARRAY(3, float, r);
    EACH (i, COUNTED) {
        switch (op[i]) {
        case 0:
            r[i] = a[i] + b[i];
            break;
        case 1:
            r[i] = a[i] - b[i];
            break;
        case 2:
            r[i] = a[i] * b[i];
            break;
        case 3:
            r[i] = a[i] / b[i];
            break;
        default:
            r[i] = fmaxf(a[i], b[i]);
        }
    };
}

FEATURE_SIZES();
ARRAYS(IN(UCHAR, 0, 5, COUNTED), IN(FLOAT, 1, 2, COUNTED), IN(FLOAT, 1, 2, COUNTED),
       OUT(FLOAT, COUNTED));
CALL(switch_on_data(STREAM(0), STREAM(1), STREAM(2), STREAM(3)));
PROBLEM(switch_on_data, .allowed = {.error = 1e-5});
