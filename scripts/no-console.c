// `scripts/pack` links this around the `main` of a game for Windows. Such a game has no console, so what
// it prints when it fails, which includes the path of its crash file, is shown in a message box.

#include <windows.h>

// A failure's message is the last that is printed.
#define MOST_SHOWN 2000

int __real_main(int count, char **arguments);

static HANDLE open_log(void) {
    WCHAR folder[MAX_PATH], path[MAX_PATH];
    if (!GetTempPathW(MAX_PATH, folder) || !GetTempFileNameW(folder, L"log", 0, path)) {
        return INVALID_HANDLE_VALUE;
    }
    return CreateFileW(path, GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ, NULL, CREATE_ALWAYS,
                       FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE, NULL);
}

static void show_end(HANDLE log) {
    static char bytes[MOST_SHOWN];
    static WCHAR text[MOST_SHOWN + 1];
    DWORD length = 0;
    if (SetFilePointer(log, -MOST_SHOWN, NULL, FILE_END) == INVALID_SET_FILE_POINTER) {
        SetFilePointer(log, 0, NULL, FILE_BEGIN);
    }
    if (ReadFile(log, bytes, MOST_SHOWN, &length, NULL) && length > 0) {
        MultiByteToWideChar(CP_UTF8, 0, bytes, length, text, MOST_SHOWN);
        MessageBoxW(NULL, text, L"The game has failed", MB_ICONERROR | MB_SETFOREGROUND);
    }
}

int __wrap_main(int count, char **arguments) {
    // Whoever sends the output to a file or a pipe gets it there.
    DWORD kind = GetFileType(GetStdHandle(STD_ERROR_HANDLE));
    BOOL is_redirected = kind == FILE_TYPE_DISK || kind == FILE_TYPE_PIPE;
    HANDLE log = is_redirected ? INVALID_HANDLE_VALUE : open_log();
    if (log == INVALID_HANDLE_VALUE) {
        return __real_main(count, arguments);
    }
    SetStdHandle(STD_ERROR_HANDLE, log);
    int status = __real_main(count, arguments);
    if (status != 0) {
        show_end(log);
    }
    return status;
}
