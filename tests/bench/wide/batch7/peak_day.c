/* The peer and the problem of peak_day.sk. Sizes: days, places. */
#include "wide.h"

PEER(peak_day) {
    const int n = size[1], days = size[0];
    ARRAY(0, const float, readings);
    ARRAY(1, int, peak_days);
    ARRAY(2, float, peaks);
    EACH (place, n) {
        int day = 0;
        for (int t = 1; t < days; t++)
            if (readings[t * n + place] > readings[day * n + place])
                day = t;
        peak_days[place] = day;
        peaks[place] = readings[day * n + place];
    };
}

SIZES((30, 300), (365, 1001), (365, 30000), (365, 500000));
ARRAYS(IN(FLOAT, 0, 1, size[0], size[1]), OUT(INT, size[1]), OUT(FLOAT, size[1]));
CALL(peak_day(STREAM(0), STREAM(1), STREAM(2)));
PROBLEM(peak_day, .allowed = {0});
