#define MLKEM_NAME "ML-KEM-512"
#define MLKEM_K 2
