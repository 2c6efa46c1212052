/* Which vector instructions this processor runs. */
#include "base/cpu.h"

#include "base/error.h"

wf_cpu wf_cpu_best(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2")) {
        bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
        return avx512 ? WF_CPU_AVX512 : WF_CPU_AVX2;
    }
#endif
    return WF_CPU_BASELINE;
}

const char *wf_cpu_name(wf_cpu cpu) {
    static const char *const names[] = {"best", "baseline", "avx2", "avx512"};
    return (size_t)cpu < sizeof names / sizeof *names ? names[cpu] : "unknown";
}

wf_status wf_settle_cpu(wf_cpu asked, wf_cpu *level, wf_error *error) {
    if ((unsigned)asked > (unsigned)wf_cpu_best()) {
        return wf_fail(error, WF_UNSUPPORTED, "this processor does not run %s code",
                       wf_cpu_name(asked));
    }
    *level = asked == WF_CPU_BEST ? wf_cpu_best() : asked;
    return WF_OK;
}
