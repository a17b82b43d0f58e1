/* An instance that runs again must not find its own output where its input was. */
#include "host.h"
#include "once.sk.h"

enum { ROWS = 27, COLUMNS = 75, SIDE = 80, WORK = 9 };

static int ones[SIDE * SIDE];
static int values[ROWS * COLUMNS];

void host_test(void) {
    for (size_t i = 0; i < COUNT_OF(ones); i++)
        ones[i] = 1;
    const sk_stream *const array = host_wrap(SK_INT, sk_shape2(SIDE, SIDE), ones);
    sk_stream *const both = host_wrap(SK_INT, sk_shape2(ROWS, COLUMNS), values);
    int all = 0;
    int each[ROWS];
    REQUIRE_OK(k_adds(WORK, array, array, both, both));
    REQUIRE_OK(k_adds_and_folds(WORK, array, array, both, both, &all,
                                host_wrap(SK_INT, sk_shape2(ROWS, 1), each)));
    for (size_t i = 0; i < COUNT_OF(values); i++)
        REQUIRE(values[i] == 2 * WORK, "element %zu is %d", i, values[i]);
    for (size_t row = 0; row < ROWS; row++)
        REQUIRE(each[row] == WORK * COLUMNS, "row %zu adds up to %d", row, each[row]);
    REQUIRE(all == WORK * ROWS * COLUMNS, "the total is %d", all);
}
