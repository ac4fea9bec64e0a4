/* recognize MODEL IMAGE.pgm: prints the name of the place in the image, or an empty line.
 * It hands in no clock, so the same image always gets the same answer. */
#include <ctype.h>
#include <errno.h>
#include <placeprint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void fail(const char* path, const char* cause) {
  fprintf(stderr, "%s: %s\n", path, cause);
  exit(1);
}

static FILE* open_file(const char* path) {
  FILE* file = fopen(path, "rb");
  if (file == NULL) fail(path, strerror(errno));
  if (ungetc(getc(file), file) == EOF) fail(path, ferror(file) ? strerror(errno) : "is empty");
  return file;
}

/* Read, not mapped: copying a new model over a mapped one would kill the process. */
static void* read_model(const char* path, size_t* size) {
  FILE* file = open_file(path);
  const long length = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
  if (length < 1) fail(path, "is not a plain file");
  rewind(file);
  void* bytes = malloc((size_t)length);
  if (bytes == NULL) fail(path, "does not fit into memory");
  *size = fread(bytes, 1, (size_t)length, file);
  fclose(file);
  return bytes;
}

/* The next character of a PGM's header. A comment counts as the end of its line. */
static int header_character(FILE* file) {
  int c = getc(file);
  if (c == '#')
    while (c != '\n' && c != '\r' && c != EOF) c = getc(file);
  return c;
}

/* The next number of the header with the one space after it, or 0 unless it is 1 to `most`. */
static int32_t header_number(FILE* file, int32_t most) {
  int c = header_character(file);
  int32_t number = 0;
  while (isspace(c)) c = header_character(file);
  for (; isdigit(c) && number <= most; c = header_character(file)) number = 10 * number + c - '0';
  return isspace(c) && number <= most ? number : 0;
}

/* Returns the pixels, scaled so that white is 255. */
static uint8_t* read_pgm(const char* path, int32_t* width, int32_t* height) {
  FILE* file = open_file(path);
  if (getc(file) != 'P' || getc(file) != '5')
    fail(path, "is not a binary PGM (P5). Convert it: ffmpeg -i photo.jpg photo.pgm");
  *width = header_number(file, 65536);
  *height = header_number(file, 65536);
  const int32_t white = header_number(file, 65535);
  if (*width == 0 || *height == 0 || white == 0)
    fail(path, "has a malformed header, or a side of more than 65536 pixels");

  const size_t depth = white > 255 ? 2 : 1, row = depth * (size_t)*width;
  uint8_t* pixels = calloc(row, (size_t)*height);
  if (pixels == NULL) fail(path, "does not fit into memory");
  if (fread(pixels, row, (size_t)*height, file) != (size_t)*height) fail(path, "is cut short");
  fclose(file);
  for (size_t i = 0; white != 255 && i < (size_t)*width * (size_t)*height; ++i) {
    const int32_t value = depth == 2 ? pixels[2 * i] << 8 | pixels[2 * i + 1] : pixels[i];
    if (value > white) fail(path, "has a pixel above its header's maximum");
    pixels[i] = (uint8_t)((value * 255 + white / 2) / white);
  }
  return pixels;
}

int main(int count, char** arguments) {
  if (count != 3) {
    fputs("Usage: recognize MODEL IMAGE.pgm\n", stderr);
    return 2;
  }
  const char *model_path = arguments[1], *image_path = arguments[2];
  pp_error error;

  size_t size;
  void* bytes = read_model(model_path, &size);
  pp_model* model;
  if (pp_model_open(bytes, size, &model, &error) != PP_OK) fail(model_path, error.message);
  pp_session* session;
  if (pp_session_open(model, NULL, &session, &error) != PP_OK) fail(model_path, error.message);

  pp_frame frame = {.size = sizeof frame, .channels = 1};
  uint8_t* pixels = read_pgm(image_path, &frame.width, &frame.height);
  frame.pixels = pixels;
  const pp_result* result;
  if (pp_recognize(session, &frame, NULL, &result, &error) != PP_OK)
    fail(image_path, error.message);
  puts(result->place >= 0 ? pp_place_name(model, result->place) : "");

  free(pixels);
  pp_session_close(session);
  pp_model_close(model);
  free(bytes);
  return fflush(stdout) == 0 ? 0 : 1;
}
