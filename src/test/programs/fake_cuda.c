/* Stands in for CUDA's driver, and says that every buffer is in device memory. */
int cuPointerGetAttribute(void *value, int attribute, unsigned long long pointer) {
    *(unsigned *)value = 2;
    return attribute == 2 && pointer != 0 ? 0 : 1;
}
