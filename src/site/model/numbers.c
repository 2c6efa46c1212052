/* Selection after Hoare (1961), and random numbers. */
#include "site/model/numbers.h"

#include <assert.h>

double wf_nth_greatest(double *values, size_t count, size_t rank) {
    assert(rank < count);
    ptrdiff_t low = 0;
    ptrdiff_t high = (ptrdiff_t)count - 1;
    while (low < high) {
        double pivot = values[low + (high - low) / 2];
        ptrdiff_t left = low;
        ptrdiff_t right = high;
        while (left <= right) {
            while (values[left] > pivot) {
                left++;
            }
            while (values[right] < pivot) {
                right--;
            }
            if (left <= right) {
                double value = values[left];
                values[left++] = values[right];
                values[right--] = value;
            }
        }
        low = (ptrdiff_t)rank > right ? left : low;
        high = (ptrdiff_t)rank < left ? right : high;
    }
    return values[rank];
}

double wf_random(uint64_t *state) {
    /* SplitMix64 (Steele, Lea and Flood 2014). */
    *state += 0x9e3779b97f4a7c15U;
    uint64_t bits = *state;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return (double)((bits ^ (bits >> 31)) >> 11) * 0x1p-53;
}
