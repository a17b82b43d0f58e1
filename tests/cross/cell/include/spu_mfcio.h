/* An SPU's DMA and mailboxes, under their real names. The model in the folder above defines them.
 */
#ifndef SPE_MODEL_SPU_MFCIO_H
#define SPE_MODEL_SPU_MFCIO_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { SPE_MODEL_GET = 0, SPE_MODEL_PUT = 1, SPE_MODEL_FENCE = 2 };

void spe_model_transfer(int kind, volatile void *local, uint64_t address, uint32_t size,
                        uint32_t tag);
void spe_model_transfer_list(int kind, volatile void *local, uint64_t address,
                             const volatile void *list, uint32_t list_size, uint32_t tag);

void mfc_write_tag_mask(uint32_t mask);
uint32_t mfc_read_tag_status_all(void);
uint32_t spu_read_in_mbox(void);
void spu_write_out_mbox(uint32_t word);

#ifdef __cplusplus
}
#endif

#define mfc_get(local, address, size, tag, transfer_class, replacement_class)                      \
    spe_model_transfer(SPE_MODEL_GET, local, address, size, tag)
#define mfc_getf(local, address, size, tag, transfer_class, replacement_class)                     \
    spe_model_transfer(SPE_MODEL_GET | SPE_MODEL_FENCE, local, address, size, tag)
#define mfc_put(local, address, size, tag, transfer_class, replacement_class)                      \
    spe_model_transfer(SPE_MODEL_PUT, local, address, size, tag)
#define mfc_putf(local, address, size, tag, transfer_class, replacement_class)                     \
    spe_model_transfer(SPE_MODEL_PUT | SPE_MODEL_FENCE, local, address, size, tag)
#define mfc_getl(local, address, list, size, tag, transfer_class, replacement_class)               \
    spe_model_transfer_list(SPE_MODEL_GET, local, address, list, size, tag)
#define mfc_getlf(local, address, list, size, tag, transfer_class, replacement_class)              \
    spe_model_transfer_list(SPE_MODEL_GET | SPE_MODEL_FENCE, local, address, list, size, tag)
#define mfc_putl(local, address, list, size, tag, transfer_class, replacement_class)               \
    spe_model_transfer_list(SPE_MODEL_PUT, local, address, list, size, tag)

#endif
