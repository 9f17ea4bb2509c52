// The canonical expressions, their names in each convention, and what each is made of.
//
// A * in a row's name makes one expression for each side, and one for both together. In a spelling
// it stands for L, R, Left or Right, and a % for U or D. "a|b" spells the left and the right.
// Spellings are in lower case, without separators. One that starts with = takes no prefix but a
// namespace, as it is a common word. One that starts with + is Character Creator's, whose shapes
// leave the eyeballs and the teeth to their joints.
#pragma once
#include <array>
#include <cstdint>
#include <string_view>

namespace understudy {

enum class ExpressionKind : std::uint8_t {
  Action,  ///< One of ARKit's 52, of which all the others are made.
  Angle,   ///< A curve in radians, which no shape shows.
  Sum,     ///< Exactly its actions together.
  Vowel,
  Consonant,  ///< Too like the others to be told from its actions.
  Part,       ///< A mood in the brows, the eyes or the mouth alone.
  Mood,       ///< Of the whole face.
};

struct ExpressionRow {
  ExpressionKind kind;
  std::string_view name;
  std::string_view spellings;  ///< Beside its name; the best first.
  std::string_view recipe;     ///< Actions and their weights, the telling one first.
};

// clang-format off
inline constexpr auto kExpressionRows = [] {
  using enum ExpressionKind;
  return std::to_array<ExpressionRow>({
    {Action, "eyeBlink*", "=blink* fcleyeclose* eyeclose* eyesclosed* ウィンク２|ｳｨﾝｸ２右 ウィンク2|ウィンク2右 ウインク２|ウィンク２右"},
    {Action, "eyeSquint*", "eyesquintinner*"},
    {Action, "eyeWide*", "eyewiden*"},
    {Action, "eyeLookIn*", "+eyellookr|eyerlookl eyelookrightl|eyelookleftr"},
    {Action, "eyeLookOut*", "+eyellookl|eyerlookr eyelookleftl|eyelookrightr"},
    {Action, "eyeLookUp*", "+eye*lookup"},
    {Action, "eyeLookDown*", "+eye*lookdown"},
    {Action, "browDown*", "browdrop* browsdown*"},
    {Action, "browInnerUp", "browinnerup* browraiseinner* browraisein*"},
    {Action, "browOuterUp*", "browraiseouter*"},
    {Action, "cheekPuff", "cheekpuff* cheekblow*"},
    {Action, "cheekSquint*", "cheekraise*"},
    {Action, "noseSneer*", "nosewrinkle*"},
    {Action, "jawOpen", ""},
    {Action, "jawForward", "jawfwd"},
    {Action, "jawLeft", "=jawl"},
    {Action, "jawRight", "=jawr"},
    {Action, "mouthClose", "mouthlipstogether%*"},
    {Action, "mouthFunnel", "mouthfunnel%* mouthfunnelup* mouthfunneldown*"},
    {Action, "mouthPucker", "mouthlipspurse%* mouthpuckerup* mouthpuckerdown*"},
    {Action, "mouthLeft", "=mouthl"},
    {Action, "mouthRight", "=mouthr"},
    {Action, "mouthSmile*", "mouthcornerpull* =smile*"},
    {Action, "mouthFrown*", "mouthcornerdepress* =frown*"},
    {Action, "mouthDimple*", ""},
    {Action, "mouthStretch*", ""},
    {Action, "mouthRollLower", "mouthlowerliprollin* mouthrollinlower*"},
    {Action, "mouthRollUpper", "mouthupperliprollin* mouthrollinupper*"},
    {Action, "mouthShrugLower", "jawchinraised*"},
    {Action, "mouthShrugUpper", "jawchinraiseu*"},
    {Action, "mouthPress*", "mouthpress%*"},
    {Action, "mouthLowerDown*", "mouthlowerlipdepress* mouthdownlower*"},
    {Action, "mouthUpperUp*", "mouthupperlipraise* mouthupupper*"},
    {Action, "tongueOut", "ぺろっ"},

    // To the body's left, up, and with the top to its right.
    {Angle, "headYaw", ""},
    {Angle, "headPitch", ""},
    {Angle, "headRoll", ""},
    {Angle, "lookAtYaw", ""},
    {Angle, "lookAtPitch", ""},

    {Sum, "blink", "=blink eyeblink fcleyeclose まばたき eyesclosed eyeclose eyesclose", "eyeBlink 1"},
    {Sum, "lookUp", "=lookup eyelookup eyeslookup", "eyeLookUp 1"},
    {Sum, "lookDown", "=lookdown eyelookdown eyeslookdown", "eyeLookDown 1"},
    {Sum, "lookLeft", "=lookleft eyeslookleft", "eyeLookOutLeft 1 eyeLookInRight 1"},
    {Sum, "lookRight", "=lookright eyeslookright", "eyeLookOutRight 1 eyeLookInLeft 1"},

    {Vowel, "aa", "=aa =a visemeaa vrcvaa =vaa fclmtha あ =moutha +=vopen =ah", "jawOpen .7 mouthLowerDown .3"},
    {Vowel, "ih", "=ih =i visemei visemeih vrcvih =vih fclmthi い =mouthi +=vwide", "mouthLowerDown .45 mouthStretch .45 mouthUpperUp .3 jawOpen .12 mouthSmile .2"},
    {Vowel, "ou", "=ou =u visemeu visemeou vrcvou =vou fclmthu う =mouthu +=vtight =woo", "mouthPucker .8 mouthFunnel .35 jawOpen .12"},
    {Vowel, "ee", "=ee =e visemee vrcve vrcvee =ve fclmthe え =mouthe +=vlipopen", "jawOpen .35 mouthLowerDown .45 mouthStretch .35 mouthUpperUp .2"},
    {Vowel, "oh", "=oh =o visemeo visemeoh vrcvoh =voh fclmtho お =moutho +=vtighto", "mouthFunnel .65 jawOpen .5 mouthPucker .3"},
    {Vowel, "mouthOpen", "ワ", "jawOpen .6"},
    {Consonant, "sil", "=sil visemesil vrcvsil =vsil +=vnone =neutral fclallneutral fclmthneutral", ""},
    {Consonant, "pp", "=pp visemepp vrcvpp =vpp +=vexplosive =bmp ん", "mouthPress .5 mouthRollLower .3 mouthRollUpper .3"},
    {Consonant, "ff", "=ff visemeff vrcvff =vff +=vdentallip =fv", "mouthRollLower .7 mouthUpperUp .3 jawOpen .08"},
    {Consonant, "th", "=th visemeth vrcvth =vth", "jawOpen .2 tongueOut .3 mouthUpperUp .2"},
    {Consonant, "dd", "=dd visemedd vrcvdd =vdd =tldn", "jawOpen .18 mouthLowerDown .3 mouthUpperUp .2"},
    {Consonant, "kk", "=kk visemekk vrcvkk =vkk =kghng", "jawOpen .25 mouthLowerDown .3 mouthStretch .2"},
    {Consonant, "ch", "=ch visemech vrcvch =vch +=vaffricate =chj", "mouthFunnel .5 mouthUpperUp .3 mouthLowerDown .3 jawOpen .08"},
    {Consonant, "ss", "=ss visemess vrcvss =vss =sz", "mouthLowerDown .4 mouthStretch .3 mouthUpperUp .25"},
    {Consonant, "nn", "=nn visemenn vrcvnn =vnn", "jawOpen .15 mouthLowerDown .25"},
    {Consonant, "rr", "=rr visemerr vrcvrr =vrr =er", "mouthFunnel .4 mouthPucker .3 jawOpen .15"},

    {Part, "mouthHappy", "fclmthfun にやり にっこり 口角上げ", "mouthSmile .7"},
    {Part, "mouthLaughing", "fclmthjoy", "mouthSmile .9 jawOpen .4 mouthUpperUp .3"},
    {Part, "mouthSad", "fclmthangry ∧ 口角下げ", "mouthFrown .9 mouthShrugLower .4"},
    {Part, "mouthCrying", "fclmthsorrow", "mouthFrown .9 jawOpen .3 mouthStretch .4"},
    {Part, "mouthSurprised", "fclmthsurprised", "jawOpen .7 mouthFunnel .4"},
    {Part, "eyesHappy", "fcleyejoy 笑い", "cheekSquint .7 eyeBlink .9 eyeSquint .5"},
    {Part, "wink*", "=wink* fcleyejoy* ウィンク|ウィンク右 ウインク|ウインク右", "cheekSquint* .7 eyeBlink* .9 eyeSquint* .5"},
    {Part, "eyesNarrow", "fcleyefun じと目", "eyeSquint 1 eyeBlink .25"},
    {Part, "eyesSurprised", "fcleyespread fcleyesurprised びっくり 見開き", "eyeWide 1"},
    {Part, "eyesAngry", "fcleyeangry ｷﾘｯ", "browDown .5 eyeSquint .5"},
    {Part, "eyesSad", "fcleyesorrow", "browInnerUp .4 eyeBlink .2"},
    {Part, "browsAngry", "fclbrwangry 怒り", "browDown 1"},
    {Part, "browsSad", "fclbrwsorrow 困る 困り", "browInnerUp .9 browDown .2"},
    {Part, "browsUp", "fclbrwsurprised 上", "browOuterUp .9 browInnerUp .7"},
    {Part, "browsHappy", "fclbrwfun fclbrwjoy にこり", "browOuterUp .4 browInnerUp .3"},
    {Part, "browsSerious", "真面目", "browDown .4"},
    {Part, "browsLow", "下", "browDown .7"},

    {Mood, "relaxed", "=relaxed =fun fclallfun", "mouthSmile .7 eyeSquint .2"},
    {Mood, "happy", "=happy =joy fclalljoy", "mouthSmile .9 cheekSquint .7 eyeSquint .5 jawOpen .15"},
    {Mood, "angry", "=angry =anger fclallangry", "browDown 1 noseSneer .4 mouthFrown .4"},
    {Mood, "sad", "=sad =sorrow fclallsorrow", "browInnerUp .9 mouthFrown .7"},
    {Mood, "surprised", "=surprised =surprise fclallsurprised", "browOuterUp .9 browInnerUp .7 eyeWide .8 jawOpen .35"},
  });
}();
// clang-format on

}  // namespace understudy
