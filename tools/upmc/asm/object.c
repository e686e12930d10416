// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Takes the instructions out of an ELF object, if they can be copied and run without a linker. */
#include <link.h>
#include <string.h>

#include "asm/code.h"
#include "util.h"

typedef ElfW(Ehdr) elf_header;
typedef ElfW(Shdr) elf_section;
typedef ElfW(Sym) elf_symbol;
typedef ElfW(Rel) elf_relocation;

struct object {
	const struct code *code;
	const elf_section *sections, *names, *text, *symbol_table;
	size_t nr_sections;
	const elf_symbol *symbols;
	size_t nr_symbols;
};

static bool lies_within(const struct code *code, uint64_t offset, uint64_t size)
{
	return offset <= code->size && size <= code->size - offset;
}

static const void *contents(const struct object *object, const elf_section *section)
{
	return object->code->bytes + section->sh_offset;
}

static const char *string_at(const struct object *object, const elf_section *table, size_t offset)
{
	const char *strings = contents(object, table);

	if (offset >= table->sh_size || !memchr(strings + offset, '\0', table->sh_size - offset))
		return "";
	return strings + offset;
}

static const char *section_name(const struct object *object, const elf_section *section)
{
	return string_at(object, object->names, section->sh_name);
}

static const char *symbol_name(const struct object *object, const elf_symbol *symbol)
{
	/* The symbol of a section has no name of its own. */
	if (!symbol->st_name && symbol->st_shndx < object->nr_sections)
		return section_name(object, &object->sections[symbol->st_shndx]);
	return string_at(object, &object->sections[object->symbol_table->sh_link], symbol->st_name);
}

static bool is_string_table(const struct object *object, size_t index)
{
	return index < object->nr_sections && object->sections[index].sh_type == SHT_STRTAB;
}

static bool is_relocations(const elf_section *section)
{
	return section->sh_type == SHT_REL || section->sh_type == SHT_RELA;
}

static bool is_sound(const struct object *object, const elf_section *section)
{
	if (section->sh_type == SHT_NOBITS)
		return true;
	if (!lies_within(object->code, section->sh_offset, section->sh_size))
		return false;
	if (section->sh_type == SHT_SYMTAB && !is_string_table(object, section->sh_link))
		return false;
	if (section->sh_type == SHT_SYMTAB || is_relocations(section))
		return section->sh_offset % sizeof(long) == 0;
	return true;
}

/* Returns false if the file is damaged. After this, every section may be read. */
static bool find_sections(struct object *object, const elf_header *header)
{
	if (header->e_shentsize != sizeof(elf_section) || header->e_shoff % sizeof(long))
		return false;
	if (!lies_within(object->code, header->e_shoff, header->e_shnum * sizeof(elf_section)))
		return false;
	object->sections = (const void *)(object->code->bytes + header->e_shoff);
	object->nr_sections = header->e_shnum;
	if (!is_string_table(object, header->e_shstrndx))
		return false;
	object->names = &object->sections[header->e_shstrndx];
	for (size_t i = 0; i < object->nr_sections; i++)
		if (!is_sound(object, &object->sections[i]))
			return false;

	for (size_t i = 0; i < object->nr_sections; i++) {
		const elf_section *section = &object->sections[i];

		if (section->sh_type == SHT_SYMTAB) {
			object->symbol_table = section;
			object->symbols = contents(object, section);
			object->nr_symbols = section->sh_size / sizeof(elf_symbol);
		}
		if (section->sh_type != SHT_PROGBITS || object->text)
			continue;
		if (!strcmp(section_name(object, section), ".text"))
			object->text = section;
	}
	return object->text;
}

/* Compilers and assemblers add these for debuggers and for unwinding. */
static bool only_describes(const char *name)
{
	static const char *const starts[] = { ".comment", ".debug_", ".eh_frame", ".note." };

	for (size_t i = 0; i < ARRAY_SIZE(starts); i++)
		if (!strncmp(name, starts[i], strlen(starts[i])))
			return true;
	return false;
}

static int check_other_sections(const struct object *object, const struct isa *isa)
{
	for (size_t i = 0; i < object->nr_sections; i++) {
		const elf_section *section = &object->sections[i];
		const char *name = section_name(object, section);

		if (section->sh_type != SHT_PROGBITS && section->sh_type != SHT_NOBITS)
			continue;
		if (section == object->text || !section->sh_size || only_describes(name))
			continue;
		return fail(
			"%s puts bytes in the section %s, and only .text is run; keep data in the scratch buffers at %s",
			object->code->role, name, isa->pointers);
	}
	return 0;
}

static const char *relocated_name(const struct object *object, const elf_relocation *relocation)
{
	uint64_t index = ELF64_R_SYM((uint64_t)relocation->r_info);

	if (sizeof(relocation->r_info) == sizeof(Elf32_Word))
		index = ELF32_R_SYM(relocation->r_info);
	if (!index || index >= object->nr_symbols)
		return "an absolute address";
	return symbol_name(object, &object->symbols[index]);
}

static bool is_in_text(const struct object *object, const elf_symbol *symbol)
{
	return symbol->st_shndx == object->text - object->sections;
}

/* Only an architecture with 64-bit objects and explicit addends has a function for this. */
static bool link_one(const struct object *object, const struct isa *isa, const Elf64_Rela *entry)
{
	uint64_t index = ELF64_R_SYM(entry->r_info), size = object->text->sh_size, target;
	uint8_t *text = object->code->bytes + object->text->sh_offset;

	if (index >= object->nr_symbols || !is_in_text(object, &object->symbols[index]))
		return false;
	if (entry->r_offset >= size)
		return false;
	target = object->symbols[index].st_value + entry->r_addend;
	return isa->link(text + entry->r_offset, size - entry->r_offset,
			 ELF64_R_TYPE(entry->r_info), (int64_t)(target - entry->r_offset));
}

/* Returns the first of the section's relocations that cannot be applied, or NULL. */
static const void *link_section(const struct object *object, const struct isa *isa,
				const elf_section *section)
{
	const Elf64_Rela *entries = contents(object, section);

	if (!isa->link || section->sh_type != SHT_RELA)
		return entries;
	for (size_t i = 0; i < section->sh_size / sizeof(*entries); i++)
		if (!link_one(object, isa, &entries[i]))
			return &entries[i];
	return NULL;
}

static int link_text(const struct object *object, const struct isa *isa)
{
	for (size_t i = 0; i < object->nr_sections; i++) {
		const elf_section *section = &object->sections[i];
		const elf_relocation *left;

		if (!is_relocations(section) || section->sh_size < sizeof(elf_relocation))
			continue;
		if (section->sh_info != (size_t)(object->text - object->sections))
			continue;
		left = link_section(object, isa, section);
		if (!left)
			continue;
		return fail(
			"%s needs a linker for \"%s\"; it can use only its own local labels, relative to the program counter",
			object->code->role, relocated_name(object, left));
	}
	return 0;
}

/* On Arm and RISC-V, a mapping symbol such as "$d" or "$t.1" marks where data or a kind of code begins. */
static bool is_mapping(const char *name, const char *kind)
{
	return !strncmp(name, kind, 2) && (!name[2] || name[2] == '.');
}

static int check_mappings(const struct object *object, const struct isa *isa, size_t size)
{
	size_t last_offset = 0;
	bool ends_in_data = false;

	for (size_t i = 0; i < object->nr_symbols; i++) {
		const elf_symbol *symbol = &object->symbols[i];
		const char *name = symbol_name(object, symbol);

		if (!is_in_text(object, symbol) || name[0] != '$')
			continue;
		if (isa->other_state && is_mapping(name, isa->other_state) &&
		    symbol->st_value < size)
			return fail("%s %s", object->code->role, isa->other_state_remedy);
		if (symbol->st_value < last_offset)
			continue;
		last_offset = symbol->st_value;
		ends_in_data = is_mapping(name, "$d");
	}
	if (ends_in_data && isa->data_remedy)
		return fail("%s ends in data, which would be run; %s", object->code->role,
			    isa->data_remedy);
	return 0;
}

/* The size of the section, without the padding that follows END_LABEL. */
static size_t size_of_text(const struct object *object)
{
	const elf_section *text = object->text;

	for (size_t i = 0; i < object->nr_symbols; i++) {
		const elf_symbol *symbol = &object->symbols[i];

		if (!is_in_text(object, symbol) || symbol->st_value > text->sh_size)
			continue;
		if (strcmp(symbol_name(object, symbol), END_LABEL) != 0)
			continue;
		if (text->sh_size - symbol->st_value < text->sh_addralign)
			return symbol->st_value;
	}
	return text->sh_size;
}

static bool has_data(const struct object *object)
{
	for (size_t i = 0; i < object->nr_symbols; i++) {
		const elf_symbol *symbol = &object->symbols[i];

		if (is_in_text(object, symbol) && is_mapping(symbol_name(object, symbol), "$d"))
			return true;
	}
	return false;
}

/* Every other copy would lie between two words, and load its data from the wrong place. */
static int check_alignment(const struct object *object, const struct isa *isa, size_t size)
{
	if (!isa->rounds_pc || object->code->is_init || size % sizeof(uint32_t) == 0)
		return 0;
	if (object->text->sh_addralign < sizeof(uint32_t) && !has_data(object))
		return 0;
	return fail("%s must be aligned to 4 bytes, but its size is %zu; end it with \".balign 4\"",
		    object->code->role, size);
}

static bool is_for(const elf_header *header, const struct isa *isa)
{
	int class = ELFCLASS32;

	if (sizeof(long) == sizeof(Elf64_Addr))
		class = ELFCLASS64;
	return header->e_ident[EI_CLASS] == class && header->e_machine == isa->machine;
}

int unwrap_object(struct code *code, const struct isa *isa)
{
	const elf_header *header = (const void *)code->bytes;
	struct object object = { .code = code };
	size_t size;

	if (code->size < sizeof(*header))
		return fail("%s is a damaged ELF file", code->role);
	if (!is_for(header, isa))
		return fail("%s was assembled for another architecture than %s", code->role,
			    isa->name);
	if (header->e_type != ET_REL)
		return fail("%s is a linked program, and not an assembler's object", code->role);
	if (!find_sections(&object, header))
		return fail("%s is a damaged ELF file", code->role);

	size = size_of_text(&object);
	if (check_other_sections(&object, isa))
		return EXIT_FAILURE;
	if (link_text(&object, isa)) {
		code->needs_linker = true;
		return EXIT_FAILURE;
	}
	if (check_mappings(&object, isa, size) || check_alignment(&object, isa, size))
		return EXIT_FAILURE;
	memmove(code->bytes, contents(&object, object.text), size);
	code->size = size;
	return 0;
}
