/* The formats that have no reader yet. */
#include "formats/format.h"
#include "formats/market.h"

const format npy_format = {.missing = "its reader"}, csv_format = {.missing = "its reader"},
             png_format = {.missing = "its reader"}, market_format = {.missing = "its reader"};

void market_release(struct sparse_matrix *matrices) {
    (void)matrices;
}
