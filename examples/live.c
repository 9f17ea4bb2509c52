/* Plays a clip on another character, a pose at a time, from C:  example-c walk.fbx hero.glb */
#include <stdio.h>
#include <stdlib.h>
#include <understudy/c.h>

static void* need(void* object) {
  if (object != NULL) return object;
  fprintf(stderr, "%s\n", understudy_last_error());
  exit(1);
}

static understudy_character* read_character(const char* path) {
  FILE* file = fopen(path, "rb");
  if (file == NULL || fseek(file, 0, SEEK_END) != 0) {
    perror(path);
    exit(1);
  }
  const size_t size = (size_t)ftell(file);
  char* bytes = need(malloc(size + 1));
  const size_t read = fseek(file, 0, SEEK_SET) == 0 ? fread(bytes, 1, size, file) : 0;
  fclose(file);
  understudy_character* character = understudy_character_read(bytes, read, NULL);
  free(bytes);
  return need(character);
}

int main(int argc, char** argv) {
  if (argc != 3) {
    fputs("Give a clip and a character.\n", stderr);
    return 2;
  }
  understudy_character* actor = read_character(argv[1]);
  understudy_character* hero = read_character(argv[2]);
  understudy_clip* clip = need(understudy_character_clip(actor, 0));

  const int curves = understudy_curve_count(clip);
  const char** names = (const char**)need(calloc(curves + 1, sizeof *names));
  for (int curve = 0; curve < curves; ++curve) names[curve] = understudy_curve_name(clip, curve);
  understudy_live* live = need(understudy_live_create(actor, names, curves, hero, NULL));

  const int nodes = understudy_node_count(actor);
  understudy_transform* from = need(calloc(nodes, sizeof *from));
  understudy_transform* to = need(calloc(understudy_node_count(hero), sizeof *to));
  float* values = need(calloc(curves + 1, sizeof *values));
  float* weights = need(calloc(understudy_live_shape_count(live) + 1, sizeof *weights));
  const float seconds = (float)(1.0 / understudy_frame_rate(clip));
  const int hips = understudy_slot_node(hero, "hips");
  for (int frame = 0; frame < understudy_frame_count(clip); ++frame) {
    if (understudy_clip_frame(clip, frame, from, nodes, values, curves) != UNDERSTUDY_OK ||
        understudy_live_step(live, seconds, from, values, to, weights) != UNDERSTUDY_OK) {
      need(NULL);
    }
    const float* place = to[hips].translation;
    printf("%d: %s is at %.3f %.3f %.3f\n", frame, understudy_node_name(hero, hips), place[0],
           place[1], place[2]);
  }

  free(weights);
  free(values);
  free(to);
  free(from);
  free((void*)names);
  understudy_live_free(live);
  understudy_clip_free(clip);
  understudy_character_free(hero);
  understudy_character_free(actor);
  return 0;
}
