// A library to preload, which puts the folder $MOCK_INPUT in the place of /dev/input.
//
// A device there is a named pipe, such as `event0`. An ioctl that reads from it is answered from the
// file `event0.N`, where N is the request's number. Each rumble adds a line to `event0.rumbles`.

#define _GNU_SOURCE
#undef _FORTIFY_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/input.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define REAL(function) ((__typeof__(&function))dlsym(RTLD_NEXT, #function))

static const char INPUT[] = "/dev/input";

// Gives `path` itself, or its stand-in, which it writes to `buffer`.
static const char *redirect(const char *path, char buffer[PATH_MAX]) {
    if (strncmp(path, INPUT, strlen(INPUT)) != 0) return path;
    snprintf(buffer, PATH_MAX, "%s%s", getenv("MOCK_INPUT"), path + strlen(INPUT));
    return buffer;
}

int open64(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    int has_mode = (flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE;
    mode_t mode = has_mode ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    char buffer[PATH_MAX];
    const char *target = redirect(path, buffer);
    // A player may not create files in /dev/input.
    if (target != path) flags &= ~O_CREAT;
    return REAL(open64)(target, flags, mode);
}

int open(const char *path, int flags, ...) __attribute__((alias("open64")));

DIR *opendir(const char *path) {
    char buffer[PATH_MAX];
    return REAL(opendir)(redirect(path, buffer));
}

int inotify_add_watch(int fd, const char *path, uint32_t mask) {
    char buffer[PATH_MAX];
    return REAL(inotify_add_watch)(fd, redirect(path, buffer), mask);
}

static int answer(const char *device, unsigned long request, void *out) {
    char path[PATH_MAX + 16];
    snprintf(path, sizeof path, "%s.%lu", device, _IOC_NR(request));
    memset(out, 0, _IOC_SIZE(request));
    int file = open(path, O_RDONLY);
    if (file < 0) return 0;
    int length = read(file, out, _IOC_SIZE(request));
    close(file);
    return length;
}

static int upload_effect(const char *device, struct ff_effect *effect) {
    if (effect->id < 0) effect->id = 0;
    if (effect->u.rumble.strong_magnitude == 0) return 0;
    char path[PATH_MAX + 16];
    snprintf(path, sizeof path, "%s.rumbles", device);
    int file = open(path, O_WRONLY | O_APPEND);
    dprintf(file, "%u\n", effect->u.rumble.strong_magnitude);
    return close(file);
}

int ioctl(int fd, unsigned long request, ...) {
    va_list rest;
    va_start(rest, request);
    void *argument = va_arg(rest, void *);
    va_end(rest);
    if (_IOC_TYPE(request) != 'E') return REAL(ioctl)(fd, request, argument);

    char link[32], device[PATH_MAX] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    // As with a real device, a file that was open when it was unplugged never works again.
    if (readlink(link, device, sizeof device - 1) < 0 || strstr(device, " (deleted)")) {
        errno = ENODEV;
        return -1;
    }
    if (request == EVIOCSFF) return upload_effect(device, argument);
    return _IOC_DIR(request) == _IOC_READ ? answer(device, request, argument) : 0;
}
