#include "c/build/identity.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/mem.h"
#include "base/path.h"
#include "c/build/elf_file.h"
#include "c/build/file_digest.h"

/* A compiler that does not know -### can neither write this nor replace it. */
#define NOWHERE "/dev/null/test.o"

static void add_file(struct identity *identity, const char *path)
{
    for (size_t i = 0; i < identity->files.count; i++)
        if (path_same_file(identity->files.items[i], path))
            return;
    if (access(path, F_OK) == 0)
        strvec_push(&identity->files, path);
}

/* Adds a program and its libraries, which the dynamic loader lists as it does for ldd(1):
 * "\tlibm.so.6 => /lib/libm.so.6 (0x7f00)", or the same without the name and the arrow. */
static int add_program(struct identity *identity, struct compiler *compiler, char *path,
                       struct err *err)
{
    if (!elf_file_is_linked(path))
        return err_set(err, "%s is a script or the like, which may run anything", path);
    struct child *child =
        compiler_ask(compiler, (char *[]){path, "--version", NULL}, "LD_TRACE_LOADED_OBJECTS=1");
    struct str rest = child ? child->end.out.bytes : STR("");

    if (!child || !ending_is_clean(child->end.ending) || !str_starts_with(rest, "\t"))
        return err_set(err, "the libraries of %s cannot be listed", path);
    add_file(identity, path);
    for (struct str line; str_cut(&rest, '\n', &line);) {
        char *text = str_dup(str_trim(line));
        char *arrow = strstr(text, " => "), *address = strrchr(text, ' ');

        if (address)
            *address = '\0';
        add_file(identity, arrow ? arrow + strlen(" => ") : text);
        free(text);
    }
    return 0;
}

/* In a command of -###, a word may be between double quotes, with backslashes as escapes. */
static void split_command(struct str line, struct strvec *words)
{
    struct buf word = {0};
    bool is_quoted = false;

    for (size_t i = 0; i <= line.size; i++) {
        if (i == line.size || (line.data[i] == ' ' && !is_quoted)) {
            if (word.size)
                strvec_push(words, buf_text(&word));
            buf_clear(&word);
        } else if (line.data[i] == '"') {
            is_quoted = !is_quoted;
        } else {
            i += line.data[i] == '\\' && i + 1 < line.size;
            buf_add_char(&word, line.data[i]);
        }
    }
    buf_release(&word);
}

/* With -pipe the commands name no temporary file, and so are the same every time. */
static struct str ask_for_commands(struct compiler *compiler, const struct strvec *arguments,
                                   const char *sample)
{
    const char *const words[] = {"-###", "-pipe", "-c", sample, "-o", NOWHERE};
    struct strvec argv = {0};

    compiler_add_command(compiler, &argv);
    for (size_t i = 0; i < COUNT_OF(words); i++)
        strvec_push(&argv, words[i]);
    strvec_extend(&argv, arguments);
    struct child *child = compiler_ask(compiler, argv.items, NULL);

    strvec_release(&argv);
    return child && ending_is_clean(child->end.ending) ? child->end.err.bytes : STR("");
}

/* What a driver prints under -###. */
struct driver_commands {
    char *driver; /* The path that it gives for itself, or NULL. */
    struct strvec programs, arguments;
};

/* gcc names itself in COLLECT_GCC, and clang as the program of its first command. */
static void read_commands(struct str text, struct driver_commands *commands)
{
    for (struct str line; str_cut(&text, '\n', &line);) {
        struct strvec words = {0};

        if (!commands->driver && str_starts_with(line, "COLLECT_GCC="))
            commands->driver = str_dup(str_after(line, strlen("COLLECT_GCC=")));
        else if (str_starts_with(line, " ") && !str_is(line, " (in-process)"))
            split_command(line, &words);
        for (size_t i = 0; i < words.count; i++)
            strvec_push(i ? &commands->arguments : &commands->programs, words.items[i]);
        strvec_release(&words);
    }
    if (!commands->driver && commands->programs.count)
        commands->driver = mem_strdup(commands->programs.items[0]);
}

/* An argument may name a file, as a whole or after its first =. */
static void add_argument(struct identity *identity, const char *argument, struct digest *digest)
{
    const char *equals = strchr(argument, '=');

    digest_add_field(digest, str_of(argument));
    add_file(identity, argument);
    if (equals)
        add_file(identity, equals + 1);
}

static int add_commands(struct identity *identity, struct compiler *compiler,
                        const struct strvec *arguments, const char *sample, struct digest *digest,
                        struct err *err)
{
    struct driver_commands commands = {0};
    int rc = 0;

    read_commands(ask_for_commands(compiler, arguments, sample), &commands);
    /* A driver that gives another path for itself is behind a wrapper. */
    if (!commands.driver || !path_same_file(commands.driver, compiler->path))
        rc = err_set(err, "%s is not gcc, clang or tcc itself", compiler->path);
    for (size_t i = 0; i < commands.programs.count && rc == 0; i++) {
        char *program = path_find_program(commands.programs.items[i]);

        if (!path_same_file(program, compiler->path))
            rc = add_program(identity, compiler, program, err);
        free(program);
    }
    for (size_t i = 0; i < commands.arguments.count; i++)
        if (strcmp(commands.arguments.items[i], sample) != 0) /* That differs from run to run. */
            add_argument(identity, commands.arguments.items[i], digest);
    free(commands.driver);
    strvec_release(&commands.programs);
    strvec_release(&commands.arguments);
    return rc;
}

/* A wrapper passes tcc's version on, but does not hold its text. */
static bool is_tcc(const struct compiler *compiler)
{
    struct buf program = {0};
    bool is = str_starts_with(str_of(compiler->version), "tcc version ") &&
              !file_read(compiler->path, &program) &&
              str_find(buf_str(&program), STR("tcc version "));

    buf_release(&program);
    return is;
}

static void take_status(const struct identity *identity, char status[DIGEST_HEX_SIZE])
{
    struct digest *digest = digest_new();

    file_digest_add_status(digest, &identity->files);
    digest_hex(digest, status);
    digest_free(digest);
}

int identity_take(struct identity *identity, struct compiler *compiler,
                  const struct strvec *arguments, const char *sample, struct err *err)
{
    struct digest *digest = digest_new();
    int rc = add_program(identity, compiler, compiler->path, err);

    if (rc == 0 && !is_tcc(compiler))
        rc = add_commands(identity, compiler, arguments, sample, digest, err);
    if (rc == 0) {
        take_status(identity, identity->status);
        for (size_t i = 0; i < identity->files.count; i++)
            file_digest_add(digest, identity->files.items[i]);
        digest_hex(digest, identity->hash);
    }
    digest_free(digest);
    return rc;
}

bool identity_is_current(const struct identity *identity)
{
    char status[DIGEST_HEX_SIZE];

    take_status(identity, status);
    return strcmp(status, identity->status) == 0;
}

void identity_release(struct identity *identity)
{
    strvec_release(&identity->files);
}
