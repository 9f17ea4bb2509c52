/* Understudy for C, and for any language that can call it. docs/c.md describes it.
 *
 * No call throws. One that fails returns null, or a status other than UNDERSTUDY_OK, and
 * understudy_last_error says why. Text is UTF-8. Lengths are metres, with Y up and right-handed.
 * Each object is freed by its own call, in any order, and null may be freed. */
#ifndef UNDERSTUDY_C_H
#define UNDERSTUDY_C_H

/* NOLINTBEGIN(modernize-*,readability-identifier-naming,performance-enum-size): this is C. */
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum understudy_status {
  UNDERSTUDY_OK,
  UNDERSTUDY_IO,
  UNDERSTUDY_MALFORMED,   /* A file is truncated or breaks the rules of its format. */
  UNDERSTUDY_UNSUPPORTED, /* A format or feature that is not handled. */
  UNDERSTUDY_TOO_LARGE,   /* Past a size limit, or out of memory. */
  UNDERSTUDY_UNUSABLE,    /* A sound file that cannot do the job. */
  UNDERSTUDY_USAGE        /* An argument or setting is wrong. */
} understudy_status;

/* On the node's parent: scale, then rotation, then translation. */
typedef struct understudy_transform {
  float translation[3];
  float rotation[4]; /* x, y, z, w */
  float scale[3];
} understudy_transform;

typedef struct understudy_character understudy_character;
typedef struct understudy_clip understudy_clip;
typedef struct understudy_live understudy_live;

/* Of the calling thread's last failure. The text lasts until its next. */
const char* understudy_last_error(void);
understudy_status understudy_last_status(void);

/* From the bytes of any file that Understudy reads, and the text of a rig file or null. No other
 * file is opened. Threads may share a character. */
understudy_character* understudy_character_read(const void* bytes, size_t size, const char* rig);
void understudy_character_free(understudy_character* character);

/* Parents come before their children. Names last as long as the character. A bad index gives null,
 * or -1, which is also the parent of a top node and the node of an empty slot. */
int understudy_node_count(const understudy_character* character);
const char* understudy_node_name(const understudy_character* character, int node);
int understudy_node_parent(const understudy_character* character, int node);
int understudy_slot_node(const understudy_character* character, const char* slot);
understudy_status understudy_rest_pose(const understudy_character* character,
                                       understudy_transform* pose, int node_count);

/* The character's own clips. */
int understudy_clip_count(const understudy_character* character);
understudy_clip* understudy_character_clip(const understudy_character* character, int index);
/* A clip of `source` on `target`. `settings` is a JSON object, as in a settings file, or null. */
understudy_clip* understudy_retarget(const understudy_character* source,
                                     const understudy_clip* clip,
                                     const understudy_character* target, const char* settings);
void understudy_clip_free(understudy_clip* clip);

const char* understudy_clip_name(const understudy_clip* clip);
int understudy_frame_count(const understudy_clip* clip);
double understudy_frame_rate(const understudy_clip* clip);
int understudy_curve_count(const understudy_clip* clip);
const char* understudy_curve_name(const understudy_clip* clip, int curve);
/* Fills in a transform for each node, and a weight for each curve. */
understudy_status understudy_clip_frame(const understudy_clip* clip, int frame,
                                        understudy_transform* pose, int node_count, float* weights,
                                        int curve_count);

/* One character, a pose at a time. `curves` names the weights that each step is given. */
understudy_live* understudy_live_create(const understudy_character* source,
                                        const char* const* curves, int curve_count,
                                        const understudy_character* target, const char* settings);
void understudy_live_free(understudy_live* live);
/* The target's blend shapes that a step gives weights for. */
int understudy_live_shape_count(const understudy_live* live);
const char* understudy_live_shape_name(const understudy_live* live, int shape);
/* `seconds` have passed since the last step. The arrays have a transform for each node of their
 * character, and a weight for each curve or shape. A step that succeeds does not allocate. */
understudy_status understudy_live_step(understudy_live* live, float seconds,
                                       const understudy_transform* source, const float* curves,
                                       understudy_transform* target, float* weights);
/* Forgets the past, as after a cut or a teleport. */
void understudy_live_reset(understudy_live* live);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*,readability-identifier-naming,performance-enum-size) */

#endif
