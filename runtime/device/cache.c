/* An entry is a header, the image, and its whole key. Its name is a hash of the key, but the key
 * itself is compared, so a collision is a miss. It is written under another name and then renamed,
 * and a checksum catches what a crash or a full disk leaves behind. */
#include "device/cache.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define FORMAT UINT64_C(0x3165686361636b73)
#define SUFFIX ".kernels"
#define NAME_DIGITS 16

#define MOST_BYTES (INT64_C(256) << 20)
#define MOST_ENTRIES 2048

#define FNV_BASIS UINT64_C(0xcbf29ce484222325)
#define FNV_PRIME UINT64_C(0x100000001b3)

typedef struct entry_header {
    uint64_t format;
    uint64_t key_size;
    uint64_t image_size;
    uint64_t checksum; /* of the image */
} entry_header;

typedef struct entry {
    char folder[PATH_MAX - 64];
    char path[PATH_MAX - 16];
    memory_block key;
} entry;

static uint64_t hash(const void *bytes, size_t size) {
    uint64_t state = FNV_BASIS;
    for (size_t index = 0; index < size; index++) {
        state = (state ^ ((const unsigned char *)bytes)[index]) * FNV_PRIME;
    }
    return state;
}

/* ---- Where an entry lies ---- */

static bool name_folder(entry *item, const char *base, const char *rest) {
    return (size_t)snprintf(item->folder, sizeof item->folder, "%s%s", base, rest) <
           sizeof item->folder;
}

static bool find_folder(entry *item, const device_info *info) {
    const char *const chosen = secure_getenv("SK_CACHE_DIR");
    const char *const caches = secure_getenv("XDG_CACHE_HOME");
    const char *const home = secure_getenv("HOME");
    if (chosen != NULL || info->caches_itself) {
        return chosen != NULL && chosen[0] != '\0' && name_folder(item, chosen, "");
    }
    if (caches != NULL && caches[0] == '/') {
        return name_folder(item, caches, "/streamcc");
    }
    return home != NULL && home[0] == '/' && name_folder(item, home, "/.cache/streamcc");
}

static bool describe_entry(entry *item, const device_info *info, const char *source) {
    const size_t size = strlen(info->name) + strlen(info->toolchain) + strlen(source) + 3;
    if (!find_folder(item, info) || memory_allocate(&item->key, size, 1) != SK_OK) {
        return false;
    }
    snprintf(item->key.data, size, "%s\n%s\n%s", info->name, info->toolchain, source);
    snprintf(item->path, sizeof item->path, "%s/%0*" PRIx64 SUFFIX, item->folder, NAME_DIGITS,
             hash(item->key.data, size));
    return true;
}

/* ---- Reading ---- */

/* An entry is code, so one that another user could have written is not read. */
static bool read_file(const char *path, memory_block *contents) {
    const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0) {
        return false;
    }
    struct stat status;
    const bool is_read = fstat(file, &status) == 0 && S_ISREG(status.st_mode) &&
                         status.st_uid == geteuid() && !(status.st_mode & (S_IWGRP | S_IWOTH)) &&
                         status.st_size <= MOST_BYTES &&
                         memory_allocate(contents, (size_t)status.st_size, 1) == SK_OK &&
                         read(file, contents->data, contents->size) == status.st_size;
    if (is_read) {
        futimens(file, NULL); /* the least recently used entries are the first to go */
    }
    close(file);
    return is_read;
}

/* The image comes straight after the header, which keeps it aligned. */
static bool is_sound(const entry *item, const memory_block *contents) {
    const entry_header *const header = contents->data;
    const char *const image = (const char *)(header + 1);
    return contents->size > sizeof *header + item->key.size && header->format == FORMAT &&
           header->key_size == item->key.size &&
           header->image_size == contents->size - sizeof *header - item->key.size &&
           memcmp(image + header->image_size, item->key.data, item->key.size) == 0 &&
           hash(image, header->image_size) == header->checksum;
}

static bool load_entry(device *owner, const device_source *source, const entry *item,
                       void **program) {
    memory_block contents = {0};
    bool loaded = read_file(item->path, &contents) && is_sound(item, &contents);
    if (loaded) {
        const entry_header *const header = contents.data;
        loaded = owner->backend->load(owner->self, source, header + 1, header->image_size,
                                      program) == SK_OK;
    }
    memory_release(&contents);
    return loaded;
}

/* ---- Keeping the folder small ---- */

typedef struct aged_file {
    char name[NAME_DIGITS + sizeof SUFFIX + 8];
    struct timespec used;
    int64_t size;
} aged_file;

/* Takes in what an interrupted writer left, and nothing else that the folder may hold. */
static int is_ours(const struct dirent *file) {
    return strspn(file->d_name, "0123456789abcdef") == NAME_DIGITS &&
           strncmp(file->d_name + NAME_DIGITS, SUFFIX, strlen(SUFFIX)) == 0 &&
           strlen(file->d_name) < sizeof(aged_file){0}.name;
}

static int compare_newest_first(const void *left, const void *right) {
    const struct timespec *const first = &((const aged_file *)left)->used;
    const struct timespec *const second = &((const aged_file *)right)->used;
    return first->tv_sec != second->tv_sec
               ? (first->tv_sec < second->tv_sec) - (first->tv_sec > second->tv_sec)
               : (first->tv_nsec < second->tv_nsec) - (first->tv_nsec > second->tv_nsec);
}

/* Gives how many files it has put in a new array. */
static size_t list_files(DIR *folder, aged_file **files) {
    size_t count = 0;
    for (const struct dirent *file; (file = readdir(folder)) != NULL;) {
        struct stat status;
        if (!is_ours(file) || fstatat(dirfd(folder), file->d_name, &status, 0) != 0) {
            continue;
        }
        if ((count & (count + 1)) == 0) {
            aged_file *const grown = realloc(*files, (2 * count + 1) * sizeof **files);
            if (grown == NULL) {
                break;
            }
            *files = grown;
        }
        (*files)[count] = (aged_file){.used = status.st_mtim, .size = status.st_size};
        memcpy((*files)[count++].name, file->d_name, strlen(file->d_name));
    }
    return count;
}

static void trim_folder(const char *path) {
    DIR *const folder = opendir(path);
    if (folder == NULL) {
        return;
    }
    aged_file *files = NULL;
    const size_t count = list_files(folder, &files);
    if (count > 0) {
        qsort(files, count, sizeof *files, compare_newest_first);
    }
    int64_t bytes = 0;
    for (size_t index = 0; index < count; index++) {
        bytes += files[index].size;
        if (index >= MOST_ENTRIES || bytes > MOST_BYTES) {
            unlinkat(dirfd(folder), files[index].name, 0);
        }
    }
    free(files);
    closedir(folder);
}

/* ---- Writing ---- */

static bool make_folder(char *path) {
    for (char *slash = path; (slash = strchr(slash + 1, '/')) != NULL; *slash = '/') {
        *slash = '\0';
        mkdir(path, S_IRWXU);
    }
    mkdir(path, S_IRWXU);
    return access(path, W_OK) == 0;
}

static bool write_all(int file, const void *bytes, size_t size) {
    return write(file, bytes, size) == (ssize_t)size;
}

static void store_entry(const entry *item, const memory_block *image) {
    char draft[PATH_MAX];
    snprintf(draft, sizeof draft, "%s.XXXXXX", item->path);
    const int file = mkostemp(draft, O_CLOEXEC);
    if (file < 0) {
        return;
    }
    const entry_header header = {FORMAT, item->key.size, image->size,
                                 hash(image->data, image->size)};
    const bool is_written = write_all(file, &header, sizeof header) &&
                            write_all(file, image->data, image->size) &&
                            write_all(file, item->key.data, item->key.size);
    if (close(file) != 0 || !is_written || rename(draft, item->path) != 0) {
        unlink(draft);
    }
    trim_folder(item->folder);
}

static sk_status build_entry(device *owner, const device_source *source, entry *item,
                             void **program) {
    if (load_entry(owner, source, item, program)) {
        return SK_OK;
    }
    memory_block image = {0};
    ERROR_TRY(owner->backend->compile(owner->self, source,
                                      make_folder(item->folder) ? &image : NULL, program));
    if (image.size > 0) {
        store_entry(item, &image);
    }
    memory_release(&image);
    return SK_OK;
}

sk_status cache_build(device *owner, const device_source *source, void **program) {
    entry item = {.key = {0}};
    void *built = NULL;
    const sk_status status = describe_entry(&item, &owner->info, source->text)
                                 ? build_entry(owner, source, &item, &built)
                                 : owner->backend->compile(owner->self, source, NULL, &built);
    memory_release(&item.key);
    *program = status == SK_OK ? built : NULL;
    return status;
}
