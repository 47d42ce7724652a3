/* A Vulkan loader with one RADV, which fails in the way that the variable MOCK names. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct properties { uint32_t type; void *next; uint32_t versions_and_ids[5]; char name[256]; };
struct driver { uint32_t type; void *next; uint32_t id; char name[256], info[256]; };
enum { INCOMPATIBLE_DRIVER = -9, MESA_RADV = 3, DRIVER_PROPERTIES = 1000196000 };

static int is(const char *failure) { return !strcmp(getenv("MOCK"), failure); }

static int create_instance(void *info, void *allocator, void **instance) {
    *instance = "instance";
    return is("no-driver") ? INCOMPATIBLE_DRIVER : 0;
}

static int list_devices(void *instance, uint32_t *count, void **devices) {
    /* The dynamic linker's words, so that it does not matter whether the shim is installed. */
    if (is("no-shim") && getenv("AMDGPU_GPU_ID"))
        fprintf(stderr, "ERROR: ld.so: object '%s' cannot be preloaded\n", getenv("LD_PRELOAD"));
    *count = !is("no-shim");
    if (devices && *count) *devices = "device";
    return 0;
}

static void describe(void *device, struct properties *properties) {
    struct driver *driver = properties->next;
    strcpy(properties->name, "Mock (RADV NAVI21)");
    if (driver->type == DRIVER_PROPERTIES) {
        driver->id = MESA_RADV;
        strcpy(driver->info, "Mesa 0.0");
    }
}

static void crash(void) {
    fputs("SPIR-V parsing FAILED\n", stderr);
    abort();
}

void *vkGetInstanceProcAddr(void *instance, const char *name) {
    if (!strcmp(name, "vkCreateInstance")) return create_instance;
    if (!strcmp(name, "vkEnumeratePhysicalDevices")) return list_devices;
    if (!strcmp(name, "vkGetPhysicalDeviceProperties2")) return describe;
    return crash;
}
