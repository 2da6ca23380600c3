#define MLKEM_NAME "ML-KEM-1024"
#define MLKEM_K 4
