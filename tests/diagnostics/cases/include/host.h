#include <windows.h>
#ifndef _WIN32
#error for Windows only
#endif
#import "types.tlb"
#define GAIN 2
typedef struct { float x, y, z, w; } float4;
typedef struct { float3 p; float m; } Body;
typedef struct { char *name; FILE *log; } Options;
extern "C" { void run(Options *options); }
class Timer { public: double seconds(); };
static int verbose = 0;
inline float *allocate(int n) { return new float[n]; }
