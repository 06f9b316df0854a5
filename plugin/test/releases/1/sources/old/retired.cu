__global__ void retired() {}
