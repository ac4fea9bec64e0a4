/* A QEMU plugin that prints how many instructions ran in each function. Debian ships no header for
 * plugins, so their interface is declared here. One thread only. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

struct block;
struct instruction;
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t, void (*)(uint64_t, struct block*));
void qemu_plugin_register_vcpu_tb_exec_cb(struct block*, void (*)(unsigned, void*), int, void*);
void qemu_plugin_register_atexit_cb(uint64_t, void (*)(uint64_t, void*), void*);
size_t qemu_plugin_tb_n_insns(const struct block*);
struct instruction* qemu_plugin_tb_get_insn(const struct block*, size_t);
const char* qemu_plugin_insn_symbol(const struct instruction*);

int qemu_plugin_version = 1;

static struct tally {
  const char* function;
  unsigned long long length, runs;
  struct tally* next;
}* tallies;

static void ran(unsigned processor, void* tally) { ++((struct tally*)tally)->runs; }

static void translated(uint64_t plugin, struct block* block) {
  struct tally* tally = malloc(sizeof *tally);
  *tally = (struct tally){qemu_plugin_insn_symbol(qemu_plugin_tb_get_insn(block, 0)),
                          qemu_plugin_tb_n_insns(block), 0, tallies};
  qemu_plugin_register_vcpu_tb_exec_cb(block, ran, 0, tallies = tally);
}

static void ended(uint64_t plugin, void* unused) {
  for (const struct tally* one = tallies; one != NULL; one = one->next)
    fprintf(stderr, "%s %llu\n", one->function ? one->function : "?", one->length * one->runs);
}

int qemu_plugin_install(uint64_t plugin, const void* about, int count, char** arguments) {
  qemu_plugin_register_vcpu_tb_trans_cb(plugin, translated);
  qemu_plugin_register_atexit_cb(plugin, ended, NULL);
  return 0;
}
