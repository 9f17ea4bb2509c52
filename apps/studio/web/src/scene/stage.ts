// The renderer, the floor and the lights. It draws only when told that something has changed.
import * as three from "three";
import { RoomEnvironment } from "three/addons/environments/RoomEnvironment.js";

import { Camera } from "./camera";
import { BACKGROUND } from "./palette";

/** One square metre. */
function gridTexture(): three.Texture {
  const size = 256;
  const canvas = Object.assign(document.createElement("canvas"), { width: size, height: size });
  const pen = canvas.getContext("2d");
  const lines = (colour: string, at: number, width: number): void => {
    if (!pen) return;
    pen.fillStyle = colour;
    pen.fillRect(at, 0, width, size);
    pen.fillRect(0, at, size, width);
  };
  lines("#383c45", 0, size);
  for (const quarter of [1, 2, 3]) lines("#40454f", (quarter * size) / 4, 1);
  lines("#4d535f", 0, 2);
  const texture = new three.CanvasTexture(canvas);
  texture.wrapS = texture.wrapT = three.RepeatWrapping;
  texture.colorSpace = three.SRGBColorSpace;
  texture.anisotropy = 4;
  return texture;
}

const FLOOR_METRES = 400;

function makeFloor(): three.Mesh {
  const map = gridTexture();
  map.repeat.setScalar(FLOOR_METRES);
  const floor = new three.Mesh(
    new three.PlaneGeometry(FLOOR_METRES, FLOOR_METRES, 20, 20).rotateX(-Math.PI / 2),
    new three.MeshLambertMaterial({ map, toneMapped: false }),
  );
  floor.receiveShadow = true;
  return floor;
}

export class Stage {
  readonly scene = new three.Scene();
  readonly camera: Camera;
  private readonly renderer: three.WebGLRenderer;
  private readonly floor = makeFloor();
  private readonly fog = new three.Fog(BACKGROUND);
  private readonly sun = new three.DirectionalLight("#fff8ef", 2.3);
  private isDue = false;

  /** Throws if the browser has no WebGL 2. */
  constructor(readonly canvas: HTMLCanvasElement) {
    this.renderer = new three.WebGLRenderer({ canvas, antialias: true });
    this.renderer.shadowMap.enabled = true;
    this.renderer.toneMapping = three.NeutralToneMapping;
    this.camera = new Camera(canvas, this.redraw);
    this.scene.background = BACKGROUND;
    this.scene.fog = this.fog;
    this.addLights();
    this.scene.add(this.floor);
    new ResizeObserver(() => this.resize()).observe(canvas);
    canvas.addEventListener("webglcontextrestored", this.redraw);
  }

  readonly redraw = (): void => {
    if (this.isDue) return;
    this.isDue = true;
    requestAnimationFrame(() => {
      this.isDue = false;
      this.draw();
    });
  };

  private addLights(): void {
    const environments = new three.PMREMGenerator(this.renderer);
    this.scene.environment = environments.fromScene(new RoomEnvironment(), 0, 0.1, 100, {
      size: 32,
    }).texture;
    this.scene.environmentIntensity = 0.42;
    environments.dispose();
    this.sun.castShadow = true;
    this.sun.shadow.mapSize.setScalar(2048);
    this.sun.shadow.radius = 3;
    const rim = new three.DirectionalLight("#b9ccff", 1.2);
    rim.position.set(-3, 1.5, -4);
    this.scene.add(
      this.sun,
      this.sun.target,
      rim,
      new three.HemisphereLight("#dfe7ff", "#3a3835", 0.45),
    );
  }

  private resize(): void {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    if (width === 0 || height === 0) return;
    this.renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    this.renderer.setSize(width, height, false);
    this.camera.setAspect(width / height);
    this.redraw();
  }

  /** The floor, the fog and the shadows' frustum go where the camera looks. */
  private draw(): void {
    const { target, distance, subjectSize: size } = this.camera;
    this.floor.position.set(Math.round(target.x), 0, Math.round(target.z));
    this.fog.near = distance + 0.6 * size;
    this.fog.far = distance + 5 * size;
    this.sun.target.position.copy(target);
    this.sun.position.set(1.6, 4, 2.8).multiplyScalar(size).add(target);
    const reach = 1.2 * size + 1.5;
    const frustum = {
      left: -reach,
      right: reach,
      top: reach,
      bottom: -reach,
      near: size,
      far: 10 * size + 3,
    };
    Object.assign(this.sun.shadow.camera, frustum).updateProjectionMatrix();
    this.sun.shadow.normalBias = 0.004 * reach;
    this.renderer.render(this.scene, this.camera.lens);
  }
}
