#define MLKEM_NAME "ML-KEM-768"
#define MLKEM_K 3
