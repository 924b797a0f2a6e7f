/* A bot in C. It reads an observation from each line of input, and answers each with a line.
 * It makes the same choices as starter_bot.py. Print to stderr to see your own messages.
 *
 *   clang --target=wasm32-wasi -O2 starter_bot.c -o starter_bot.wasm    to upload
 *   clang -O2 starter_bot.c -o starter_bot                              to run natively
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST 52
#define LENGTH 16

static const char RANKS[] = "23456789TJQKA";

/* The value of a key of the JSON object at `json`, not looking inside other objects or strings. */
static const char *field(const char *json, const char *key) {
    size_t length = strlen(key);
    for (int depth = 0; *json; json++) {
        if (*json == '{') depth++;
        if (*json == '}' && --depth == 0) break;
        if (*json != '"') continue;
        const char *text = ++json;
        while (*json && *json != '"') json += *json == '\\' ? 2 : 1;
        if (depth == 1 && json[1] == ':' && (size_t)(json - text) == length && !memcmp(text, key, length))
            return json + 2 + (json[2] == ' ');
    }
    return "null";
}

static int is(const char *value, const char *text) {
    return *value == '"' && !strncmp(value + 1, text, strlen(text)) && value[1 + strlen(text)] == '"';
}

/* Reads a list of short strings, and returns how many there are. */
static int strings(const char *list, char into[MOST][LENGTH]) {
    int count = 0;
    for (; *list && *list != ']' && count < MOST; list++) {
        if (*list != '"') continue;
        size_t length = strcspn(++list, "\"");
        snprintf(into[count++], LENGTH, "%.*s", (int)length, list);
        list += length;
    }
    return count;
}

static int strength(const char *card, const char *trump) {
    return (int)(strchr(RANKS, card[0]) - RANKS) + (is(trump, card + 1) ? 13 : 0);
}

/* Your bot goes here. Put the choice at the front of `options`, and return its length. */
static int choose(const char *observation, char options[MOST][LENGTH]) {
    const char *decision = field(observation, "decision"), *type = field(decision, "type");
    int count = strings(field(decision, "options"), options);

    if (is(type, "bid") || is(type, "meez")) {
        strcpy(options[0], is(type, "bid") ? "5" : "pass");
        return 1;
    }
    if (is(type, "trump")) {
        char hand[MOST][LENGTH];
        int held = strings(field(observation, "hand"), hand), best = 0, longest = -1;
        for (int i = 0; i < count; i++) {
            int length = 0;
            for (int j = 0; j < held; j++) length += !strcmp(hand[j] + 1, options[i]);
            if (length > longest) best = i, longest = length;
        }
        memmove(options[0], options[best], LENGTH);
        return 1;
    }
    const char *trump = field(observation, "trump");
    for (int i = 1; i < count; i++) /* Lowest first. */
        for (int j = i; j && strength(options[j], trump) < strength(options[j - 1], trump); j--) {
            char card[LENGTH];
            memcpy(card, options[j], LENGTH);
            memcpy(options[j], options[j - 1], LENGTH);
            memcpy(options[j - 1], card, LENGTH);
        }
    if (!is(type, "play")) return atoi(field(decision, "min"));
    memmove(options[0], options[count - 1], LENGTH);
    return 1;
}

int main(void) {
    static char buffer[1 << 16], options[MOST][LENGTH];
    char *line = NULL;
    size_t size = 0;
    setvbuf(stdin, buffer, _IOFBF, sizeof buffer); /* Each read costs time in the sandbox. */
    while (getline(&line, &size, stdin) > 0) {
        int count = choose(line, options);
        printf("{\"choice\": [");
        for (int i = 0; i < count; i++) printf("%s\"%s\"", i ? ", " : "", options[i]);
        printf("]}\n");
        fflush(stdout);
    }
    return 0;
}
