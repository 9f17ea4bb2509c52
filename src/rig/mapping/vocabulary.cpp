#include "rig/mapping/vocabulary.h"

#include <algorithm>
#include <array>
#include <unordered_map>

namespace understudy::mapping {
namespace {

struct Entry {
  Meaning meaning;
  std::string_view words;
};

// English and Latin, then French, German, Spanish, Italian, Portuguese, Japanese, Chinese and
// Korean.
constexpr auto kEntries = std::to_array<Entry>({
    {{.side = Side::Left},
     "l left lf lft lt gauche links linke linker izquierdo izquierda izq sinistro sinistra sx "
     "esquerdo esquerda hidari 左 왼"},
    {{.side = Side::Right},
     "r right rt rgt droit droite rechts rechte rechter derecho derecha der destro destra dx "
     "direito direita migi 右 오른"},
    {{NameClass::Root, kRootWord}, "root cog racine wurzel raiz 全ての親"},
    {{.marks = kRootWord}, "footsteps shadow"},
    {{NameClass::Hips},
     "hip hips pelvis lowertorso bassin hanche hanches becken hufte huefte cadera "
     "caderas bacino "
     "quadril 骨盤 骨盆 골반"},
    {{NameClass::Hips, kLower}, "lowerbody 下半身"},
    {{NameClass::Waist}, "waist body hub koshi taille cintura 腰 허리"},
    {{NameClass::Spine},
     "spine chest torso trunk abdomen ab thorax thoracic back rib ribs ribcage lumbar upperbody "
     "torse colonne dos buste poitrine wirbelsaule rucken brust columna espalda pecho schiena "
     "petto coluna peito 上半身 背骨 脊柱 脊椎 척추"},
    {{NameClass::Neck},
     "neck headneck cervical cou nuque hals nacken cuello collo pescoco kubi 首 脖子 颈 목"},
    {{NameClass::Head}, "head skull tete kopf cabeza testa cabeca atama 頭 头 머리"},
    {{NameClass::Clavicle},
     "clavicle clav collar collarbone scapula shoulderblade clavicule omoplate schlusselbein "
     "clavicula clavicola 鎖骨 锁骨"},
    {{NameClass::Shoulder}, "shoulder shldr epaule schulter hombro spalla ombro kata 肩 어깨"},
    {{NameClass::Arm}, "arm bras brazo braccio braco ude 腕 臂 팔"},
    {{NameClass::UpperArm}, "humerus oberarm 上腕 上臂 大臂"},
    {{NameClass::UpperArm, kHelper}, "bicep"},
    {{NameClass::Forearm},
     "forearm elbow radius ulna avantbras coude unterarm ellbogen antebrazo codo avambraccio "
     "gomito antebraco cotovelo hiji ひじ 肘 前腕 前臂 小臂 팔꿈치"},
    {{NameClass::Forearm, kTwist}, "foretwist 手捩"},
    {{NameClass::Hand},
     "hand wrist fist main poignet handgelenk mano muneca polso mao pulso 手首 手腕 手 손"},
    {{NameClass::Palm, kMetacarpal}, "palm metacarpal metacarpus carpal meta cup paume palma"},
    {{NameClass::Finger}, "finger fingers digit doigt dedo dito yubi 指 손가락"},
    {{.digit = 0}, "thumb pouce daumen pulgar pollice polegar 親指 拇指"},
    {{.digit = 1}, "index pointer zeigefinger indice indicador 人指 人差指 人差し指 食指"},
    {{.digit = 2}, "middle mid majeur mittelfinger medio 中指"},
    {{.digit = 3}, "ring annulaire ringfinger anular anulare anelar 薬指 无名指"},
    {{.digit = 4}, "little pinky pinkie auriculaire kleinerfinger menique mignolo mindinho 小指"},
    {{NameClass::Leg, kOfLeg}, "leg jambe bein pierna gamba perna ashi 足 脚 腿 다리"},
    {{NameClass::Thigh}, "thigh femur cuisse oberschenkel muslo coscia coxa 太もも 大腿"},
    {{NameClass::Shin},
     "shin calf knee shank tibia genou mollet knie unterschenkel rodilla pantorrilla ginocchio "
     "polpaccio joelho canela hiza ひざ 膝 すね 小腿 무릎"},
    {{NameClass::Foot, kOfLeg}, "foot feet paw hoof pied fuss pie piede pe 발"},
    {{NameClass::Ankle}, "ankle hock cheville knochel tobillo caviglia tornozelo 足首 脚踝"},
    {{NameClass::Foot, kHelper}, "heel metatarsal metatarsals talon"},
    {{NameClass::Toes},
     "toe toes ball orteil orteils zeh zehe zehen つま先 爪先 足先ex 脚趾 발가락"},
    {{NameClass::Wing}, "wing wings aile flugel ala asa 翼 羽"},
    {{NameClass::Tail}, "tail queue schwanz cola coda cauda 尻尾 しっぽ 尾"},
    {{NameClass::Jaw}, "jaw mandible machoire kiefer mandibula あご 顎"},
    {{NameClass::Ear}, "ear oreille ohr oreja orecchio orelha 耳"},
    {{NameClass::Face},
     "face facial eye eyes eyeball eyelid lid brow eyebrow forehead temple cheek nose lip lips "
     "mouth tongue teeth chin oeil auge ojo 目 舌 眉"},
    {{NameClass::Accessory},
     "hair ponytail twintail pigtail braid skirt coat cape cloak cloth dress sleeve ribbon scarf "
     "belt bag hat armor armour breast bust pectoral belly stomach buttock horn antenna cheveux "
     "jupe haar pelo 髪 毛 スカート 袖 胸 リボン"},
    {{.marks = kProp},
     "weapon prop gun sword shield socket slot attach anchor holder camera item axe staff grip wpn "
     "arme ダミー"},
    {{.marks = kUpper}, "upper up upr haut"},
    {{.marks = kLower}, "lower low lwr lo bas"},
    {{.marks = kFront}, "front fore avant"},
    {{.marks = kControl},
     "ctrl ctl control controller fk mch org ref pole target tweak twk master drv driver vis wgt "
     "rot pivot platform effector handle センター グルーブ 親 操作"},
    {{.marks = kControl | kIk}, "ik"},
    {{.marks = kHelper},
     "corrective cor corr share helper hlp fix adj bulge half side in inn inner out outer fwd bck "
     "tricep muscle latissimus pec scap jiggle imu com sensor marker 補 キャンセル"},
    {{.marks = kTwist}, "twist roll torsion 捩"},
    {{.marks = kEnd}, "end tip nub top leaf site fin 先"},
    {{.marks = kDeform}, "def deform stretch"},
    {{.marks = kMetacarpal}, "start"},
    // Known, so that they can be split off a run of letters, but of no meaning.
    {{}, "bone joint jnt base bend big small hind rear proximal intermediate medial distal"},
});

std::unordered_map<std::string_view, const Meaning*> index_words() {
  std::unordered_map<std::string_view, const Meaning*> index;
  for (const Entry& entry : kEntries) {
    for (std::size_t start = 0; start < entry.words.size();) {
      const std::size_t end = std::min(entry.words.find(' ', start), entry.words.size());
      index.emplace(entry.words.substr(start, end - start), &entry.meaning);
      start = end + 1;
    }
  }
  return index;
}

}  // namespace

const Meaning* look_up(std::string_view word) {
  static const auto kIndex = index_words();
  const auto found = kIndex.find(word);
  return found == kIndex.end() ? nullptr : found->second;
}

}  // namespace understudy::mapping
