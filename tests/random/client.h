/* random_compare's side of remote.h. */
#ifndef STREAMCC_TESTS_RANDOM_CLIENT_H
#define STREAMCC_TESTS_RANDOM_CLIENT_H

#include "launch.h"
#include "remote.h"

#include <stdio.h>

typedef struct client {
    FILE *requests;
    FILE *replies;
    bool swaps;
    remote_reply last;
} client;

/* If the server dies, these raise SIGSEGV, as a kernel that crashes here would. */
client client_open(const char *command, const char *library, const char *target);
int client_call(client *self, launch *run);

void client_close(client *self);

#endif
